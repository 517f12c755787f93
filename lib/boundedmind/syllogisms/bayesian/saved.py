"""Opening a saved fit. One of an older format is brought up to the present one on the way."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from boundedmind.errors import InputError
from boundedmind.syllogisms.bayesian.people import implications
from boundedmind.syllogisms.bayesian.posterior import SAVED_FORMAT, UNLESS_SAID, Posterior


def open_fit(path: str | Path) -> Posterior:
    """A fit that `Posterior.save` or `boundedmind fit --save` wrote.

    >>> import tempfile
    >>> from boundedmind import fit
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fit("bbj95", method="bayes").save(f"{folder}/fit.nc")
    ...     open_fit(f"{folder}/fit.nc").n_participants
    20
    """
    try:
        with xr.open_datatree(path, engine="netcdf4") as whole:
            about = json.loads(whole.attrs["boundedmind"])
            arrays = {name: node.to_dataset().load() for name, node in whole.children.items()}
    except (OSError, KeyError, ValueError) as error:
        raise InputError(f"{path} is missing or is no saved fit. Make one with --save.") from error
    if about.pop("format_version") > SAVED_FORMAT:
        raise InputError(f"{path} was saved by a newer boundedmind. Upgrade to open it.")
    return Posterior.from_arrays(*_upgraded(arrays, about))


def _upgraded(
    arrays: dict[str, Any], about: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Formats 1 and 2 leave out what a fit had no use for, and 1 has effects on scores alone."""
    about = UNLESS_SAID | about
    posterior = arrays["posterior"]
    if "effect" in posterior and "change" not in posterior:
        design = pd.DataFrame(arrays["constant_data"]["design"], columns=posterior["term"].values)
        answers = arrays["observed_data"].sizes["answer"]
        # Those files do not say in which unit a covariate was given.
        posterior["change"], about["contrasts"] = implications.changes(posterior, design, answers)
    return arrays, about
