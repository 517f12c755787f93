"""Posteriors of PHM and of any other theory.

Read `tree` first, then `counting`, `likelihood`, `priors` and `conjugate`, which need no sampler.
`pooled` and `hierarchical` are the two fits. They draw from `conjugate`, from `pymc_models` by way
of `mcmc`, or from `traits`. `labelling` names the draws, `checks` simulates new studies from them,
and `assembly` makes the result in `posterior`, which `saved` opens again. The folder `people`
describes how people differ in PHM, and `planning` how many of them a study needs.
"""
