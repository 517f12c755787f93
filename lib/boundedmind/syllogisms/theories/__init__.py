"""From a theory as its author wrote it to the one form that every fitter uses, a `Model`.

A hierarchical fit needs a theory's value and slope for every person, some 100,000 times, which no
Python function can deliver. So the function is run once on stand-ins for numbers, which write down
the arithmetic that is done with them. That list of steps is a `program`.

Start with `model`. `ranges` keeps parameters where they belong, `returns` checks what a function
gives back, `recording` and `stand_ins` write a program down, and `translation` joins them.
"""
