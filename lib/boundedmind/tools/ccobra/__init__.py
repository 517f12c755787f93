"""Running our models inside CCOBRA, the field's benchmark of reasoning models."""
