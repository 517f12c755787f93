"""Machinery for fitting and scoring that knows no task.

One Bayesian model serves any theory and any design. Each trial has a score for each parameter,
which the theory turns into probabilities. The scores are a person's own level, plus their own slope
for each column that varies within people. Levels and slopes are normal around what the columns that
vary between people predict. With no columns this is the latent-trait model.

`formulas` builds a `design` from a study and its `terms`. `density` is the model's log density, a
target that `nuts` samples and `posteriors` labels and judges. From the `draws`, `effects` finds
what happens to the parameters, and `evidence` gives ArviZ each person's likelihood.

`scores` finds point estimates, and `criteria` weighs them. `contest` scores models on held-out
data, with the `intervals` that take people as the unit.
"""
