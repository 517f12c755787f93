"""Predicting the set that a person will tick.

Each set counts as one answer, so the predictors have the interface of `syllogisms.prediction`, and
its scoring holds people out. `protocols` says which of a person's answers a predictor may see.
`habits` is the best predictor, built on `shapes` and trained by `likelihood`. `predictors` has the
others and names them all, and `comparison` runs the contest.
"""
