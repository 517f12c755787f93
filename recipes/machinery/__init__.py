"""What stores the results of recipes, and knows when they are out of date.

`storage` writes and compares files. `stamps` vouches for the results that are too slow to compute
again. It rests on `reach`, which follows a function to all the code that it uses, with the help of
`modules` (where a name is defined), `scopes` (which names are local) and `essentials` (which parts
of the code can change a result).
"""
