"""Reading studies as people really save them."""
