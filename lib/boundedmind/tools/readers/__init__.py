"""Reading studies from files as people save them."""
