"""Predicting a block of a person's judgments from their other blocks.

`habits` is the best predictor, built on `leanings`.
`predictors` has the others and names them all, and `comparison` runs the contest.
"""
