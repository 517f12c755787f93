"""A Bayesian fit. All of it is derived from a few labelled arrays, which are what is saved."""

import json
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import xlogy

from boundedmind.errors import InputError
from boundedmind.files import writing
from boundedmind.provenance import Provenance
from boundedmind.syllogisms.bayesian.mcmc import quietly_import
from boundedmind.syllogisms.bayesian.people import checks, implications
from boundedmind.syllogisms.fitting.result import FORMAT_VERSION, Fit, in_words
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.variants import PHM

INTERVAL = (0.025, 0.975)
# A predictive check thins the draws to about this many, and simulates one study from each.
SIMULATED_STUDIES = 1000


def describe(draws: pd.DataFrame) -> pd.DataFrame:
    """The mean and the central 95% interval of each column."""
    low, high = INTERVAL
    return pd.DataFrame(
        {"mean": draws.mean(), "low": draws.quantile(low), "high": draws.quantile(high)}
    )


def answer_chances(parameters: np.ndarray, observed: pd.DataFrame) -> np.ndarray:
    """PHM's probabilities for the cells of an observed table, from parameters of shape (..., 6)."""
    table = PHM().table(len(observed.columns))
    asked = pd.Index(table.syllogisms).get_indexer(observed.index)
    # Rounding error can leave a probability just below 0.
    return table.probabilities(parameters)[..., asked, :].clip(0, 1)


class _Replications(NamedTuple):
    """Observed counts, syllogisms × answers, and a stack of expected and of simulated ones."""

    observed: np.ndarray
    expected: np.ndarray
    simulated: np.ndarray


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Posterior(Fit):
    """Posterior means (population means if hierarchical) as `parameters`, and the draws.

    `arrays` holds ArviZ's groups as xarray datasets; `about` holds the settings and diagnostics.
    """

    arrays: dict[str, Any]
    about: dict[str, Any]

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any], about: dict[str, Any]) -> "Posterior":
        """The fit that these arrays describe, with one more for each group."""
        counts = arrays["observed_data"]["counts"].to_pandas()
        means = pd.Series(about["means"], PARAMETERS)
        groups: dict[str, Fit] = {}
        for position, (label, facts) in enumerate(about["groups"].items()):
            about_group = about | facts | {"groups": {}, "read": None}
            groups[label] = cls.from_arrays(_arrays_of_group(arrays, position), about_group)
        table = PHM().table(len(counts.columns))
        # Fits that the first release saved do not say what was read.
        read = about.get("read")
        return cls(
            name=about["name"],
            method=about["method"],
            n_participants=about["n_participants"],
            n_trials=about["n_trials"],
            parameters=means,
            observed=counts.div(counts.sum(axis=1), axis=0),
            predicted=table(means).loc[counts.index],
            notices=tuple(about["notices"]),
            groups=groups,
            provenance=Provenance.from_dict(read) if read else None,
            arrays=arrays,
            about=about,
        )

    @property
    def idata(self) -> Any:
        """ArviZ's own container, for `az.summary`, `az.loo` and the like."""
        az = quietly_import("arviz")
        if az.__version__.startswith("0."):
            return az.InferenceData(**self.arrays)
        return xr.DataTree.from_dict(self.arrays)

    @property
    def draws(self) -> pd.DataFrame:
        """One row a draw of the six parameters."""
        posterior = self.arrays["posterior"]
        return pd.DataFrame({name: implications.flat(posterior, name) for name in PARAMETERS})

    def summary(self) -> pd.DataFrame:
        """Each parameter's mean and central 95% interval."""
        # Where the mean is known exactly, it is better than the mean of the draws.
        return describe(self.draws).assign(mean=self.parameters)

    def people(self) -> pd.DataFrame:
        """Each person's mean and interval for each parameter, beside their raw rate."""
        people = self._needs("people", "each person's answers")
        summaries = ["rate", "mean", "low", "high"]
        frame = people[summaries].to_dataframe().reset_index()
        return frame[["person", "group", "parameter", *summaries]]

    def population(self, name: str) -> pd.DataFrame:
        """A hierarchical model's "centre", "spread", "correlation" or "effect", with intervals."""
        if name not in self.arrays["posterior"]:
            raise InputError(
                f'This fit has no "{name}". A hierarchical fit has centre and spread, effect if '
                'it has groups or covariates, and correlation if population="trait".'
            )
        values = self.arrays["posterior"][name].to_series()
        _chain, _draw, *labels = values.index.names
        return describe(values.unstack(labels, sort=False))

    def differences(self) -> pd.DataFrame:
        """For each pair of groups, the second's parameters minus the first's."""
        if len(self.groups) < 2:
            raise InputError("Differences need at least two groups. Fit with by=COLUMN.")
        draws = {
            label: group.draws
            for label, group in self.groups.items()
            if isinstance(group, Posterior)
        }
        pairs = {
            (second, first): describe(draws[second] - draws[first])
            for first, second in combinations(draws, 2)
        }
        return pd.concat(pairs, names=["group", "minus", "parameter"])

    def check(self, seed: int = 0) -> pd.DataFrame:
        """Posterior predictive checks: a small `p` means that the model misses the data.

        For one multinomial, the measure is the deviance of the table. For a hierarchical model,
        it is the means and covariances of people's tallies.
        """
        rng = np.random.default_rng(seed)
        if self.method == "hierarchical":
            data = self._needs("constant_data", "the whole study and not one group")
            posterior = self.arrays["posterior"]
            return checks.check_population(posterior, data.design.values, data.kinds.values, rng)
        counts = self._replicate(rng)
        observed = _deviance(counts.observed, counts.expected)
        simulated = _deviance(counts.simulated, counts.expected)
        row = {
            "observed": observed.mean(),
            "expected": simulated.mean(),
            "p": (simulated >= observed).mean(),
        }
        return pd.DataFrame(row, index=["deviance"])

    def predictive(self, seed: int = 0) -> pd.DataFrame:
        """Each cell's observed share, with the mean and interval of pooled simulated studies."""
        counts = self._replicate(np.random.default_rng(seed))
        trials = counts.observed.sum(axis=-1, keepdims=True).round()
        shares = counts.simulated / trials.clip(min=1)
        observed = self.observed.stack()
        studies = pd.DataFrame(shares.reshape(len(shares), -1), columns=observed.index)
        return describe(studies).assign(observed=observed)

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        result = super().to_dict()
        result["intervals"] = self.summary()[["low", "high"]].T.to_dict("list")
        for key in ("sampler", "population", "diagnostics", "prior", "seed"):
            result[key] = self.about[key]
        if len(self.groups) > 1:
            result["differences"] = self.differences().reset_index().to_dict("records")
        if "effect" in self.arrays["posterior"]:
            result["effects"] = self.population("effect").reset_index().to_dict("records")
        return result

    def __repr__(self) -> str:
        sections = [super().__repr__()]
        if len(self.groups) > 1:
            sections.append(_titled("Differences between groups", self.differences()))
        if self.about["covariates"] and "effect" in self.arrays["posterior"]:
            sections.append(_titled("Effects on the probit scale", self.population("effect")))
        return "\n\n".join(sections)

    def _tables_in_words(self) -> dict[str, pd.DataFrame]:
        shown = super()._tables_in_words()
        if len(self.groups) > 1:
            by_pair = self.differences().groupby(["group", "minus"], sort=False)
            for (second, first), pair in by_pair:
                differences = pair.droplevel(["group", "minus"]).rename_axis(None)
                shown[f"{second} minus {first}"] = in_words(differences)
        if self.about["covariates"] and "effect" in self.arrays["posterior"]:
            shown["Effects on the probit scale"] = in_words(self.population("effect"))
        return shown

    def save(self, path: str | Path) -> None:
        """Write everything to one NetCDF file, which `open_fit` and `az.from_netcdf` read."""
        about = json.dumps(self.about | {"format_version": FORMAT_VERSION})
        root = xr.Dataset(attrs={"boundedmind": about})
        whole = xr.DataTree.from_dict({"/": root, **self.arrays})
        with writing(path) as scratch:
            whole.to_netcdf(scratch, engine="netcdf4")

    def _needs(self, group: str, what: str) -> Any:
        """One of the `arrays`, or an error that says `what` is missing."""
        if group not in self.arrays:
            raise InputError(f"This needs {what}, which the fit of {self.name} does not hold.")
        return self.arrays[group]

    def _replicate(self, rng: np.random.Generator) -> _Replications:
        """Observed counts, and expected and simulated ones for each of many draws."""
        counts = self.arrays["observed_data"]["counts"].values
        trials = counts.sum(axis=1)
        draws = self.draws.to_numpy()
        step = max(1, len(draws) // SIMULATED_STUDIES)
        chances = answer_chances(draws[::step], self.observed)
        return _Replications(
            observed=counts,
            expected=chances * trials[:, None],
            simulated=rng.multinomial(trials.round().astype(int), chances),
        )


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
    if about.pop("format_version") > FORMAT_VERSION:
        raise InputError(f"{path} was saved by a newer boundedmind. Upgrade to open it.")
    return Posterior.from_arrays(arrays, about)


def _arrays_of_group(arrays: dict[str, Any], position: int) -> dict[str, Any]:
    """One group's draws, and its counts for the syllogisms that it was asked."""
    draws = arrays["posterior"]["group_means"].isel(group=position, drop=True)
    counts = arrays["observed_data"]["group_counts"].isel(group=position, drop=True)
    asked = counts.sum("answer") > 0
    return {
        "posterior": draws.to_dataset("parameter"),
        "observed_data": counts[asked].to_dataset(name="counts"),
    }


def _deviance(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """G² = 2 Σ n log(n / expected), summed over syllogisms and answers (the last two axes)."""
    return 2 * (xlogy(counts, counts) - xlogy(counts, expected)).sum(axis=(-2, -1))


def _titled(title: str, table: pd.DataFrame) -> str:
    return f"{title}\n{table.round(4).to_string()}"
