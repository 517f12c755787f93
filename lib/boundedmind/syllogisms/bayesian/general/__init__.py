"""The one Bayesian model for any theory and any design.

Each trial has a score for each parameter, which the theory's `Model` turns into probabilities.
The scores are a person's own level, plus their own slope for each column that varies within
people. Levels and slopes are normal around what the columns that vary between people predict.
With no columns this is the latent-trait model, and with no people it is the pooled one.

Start with `design`, which `formulas` builds from a study and its `terms`. `density` is the model's
log density, computed by `kernel` on the `answers` given. From the draws, `effects` finds what
happens to the parameters, `evidence` gives ArviZ each person's likelihood, and `checks` simulates
new studies. `fits` puts these together.
"""
