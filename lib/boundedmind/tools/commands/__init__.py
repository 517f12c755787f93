"""One module for each command, holding the Python function that it calls."""
