"""How people differ: the parts of the hierarchical models."""
