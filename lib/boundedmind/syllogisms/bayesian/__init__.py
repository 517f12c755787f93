"""Posteriors of PHM: the tree, its closed form, and the models that need PyMC.

Read `tree` first, then `counting`, `likelihood`, `priors` and `conjugate`, which need no sampler.
`pooled` and `hierarchical` are the two fits. They draw from `conjugate`, or from `pymc_models`
by way of `mcmc`, and `labelling` turns the draws into the result in `posterior`. The folder
`people` describes how people differ, and `calibration` tests the samplers.
"""

# These stand here so that the command line can list them without loading xarray.
SAMPLERS = ("exact", "gibbs", "nuts")
POPULATIONS = ("beta", "trait")
