"""Posteriors of PHM: the tree, its closed form, and the models that need PyMC."""
