"""The claims ledger: what the papers report, beside what we compute."""

from boundedmind.claims import bayesian, phm, sampling
from boundedmind.claims.ledger import Claim, Ledger, check, paper

__all__ = ["Claim", "Ledger", "bayesian", "check", "paper", "phm", "sampling"]
