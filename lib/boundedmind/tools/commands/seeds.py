"""The seeds that every command takes."""

from boundedmind.errors import InputError

# nutpie takes a seed of 64 bits.
MAX_SEED = 2**63 - 1


def check_seed(seed: int) -> None:
    """Refuse a seed that one of the generators would not take."""
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"Give a seed of 0 or more, and at most {MAX_SEED:,}.")
