"""Point estimates, and the resampling that says how sure they are.

Start with `estimators`, which holds the measures of fit and the parameters that are best by each.
`point_estimates` applies them to a study and returns the `Fit` of `result`, and `solvers` keeps
them within a table's limits. `resampling` and `simulation` make new studies, `holdout` scores a
table on new people, and `ablations` refits PHM without each of its heuristics.
"""
