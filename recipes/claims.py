"""Our value for every claim, so that `boundedmind claims` need not wait for them."""

from boundedmind.claims.ledger import STORED, check
from recipes import Files, Recipe


def make() -> Files:
    """Each claim's value and any Monte Carlo error, by its id."""
    return {STORED: {claim.id: [claim.ours, claim.error] for claim in check().claims}}


RECIPE = Recipe(make)
