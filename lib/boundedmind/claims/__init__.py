"""The claims ledger: what the papers report, beside what we compute.

`reported` reads the papers' side from `data/claims/`. `ledger` sets our values beside it, by the
rule in `verdicts`, and `display` shows the result. `conclusions` groups the claims by finding.

Our values are computed in `phm` and `bayesian` for Elflein & Ragni (2018), in `hypotheses` for
Dasgupta, Schulz & Gershman (2017), and in `sampling` and `experiments` for Dasgupta et al. (2018).
`data/claims/README.md` says how to add a claim or a paper.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
