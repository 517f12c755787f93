"""From a theory as its author wrote it to the one form that every fitter uses, a `Model`.

Start with `model`. `ranges` keeps parameters where they belong, `returns` checks what a function
gives back, and `translation` has its arithmetic recorded by `inference.compiled`.
"""
