"""How people differ: the parts of the hierarchical models.

`populations` holds three accounts of a population. `inputs` prepares a study for a hierarchical
model, and `implications`, `integrals` and `checks` work on its draws. `planning` simulates people
to find how many a study needs.
"""
