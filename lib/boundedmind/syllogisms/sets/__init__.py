"""Select-all answers, in which a person ticks every conclusion that follows.

Read `ticks` first, which says what a set is and how two are compared, and then `phm`, which gives
the Probability Heuristics Model a form for sets. `study` holds the data and `fitting` fits them.
Predicting a person's sets, and the contest between predictors, lie in `prediction/`.
"""
