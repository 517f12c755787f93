"""What stores the results of recipes, and knows when they are out of date.

`storage` writes and compares files. `stamps` vouches for the results that are too slow to compute
on every change, by a small case. `few` cuts a real study down to that size. `integrals`
scores new people under a population of traits.
"""
