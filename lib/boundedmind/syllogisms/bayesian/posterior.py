"""A Bayesian fit. All of it is derived from a few labelled arrays, which are what is saved."""

import json
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import xlogy

from boundedmind.errors import InputError
from boundedmind.files import writing
from boundedmind.syllogisms.bayesian.mcmc import quietly_import
from boundedmind.syllogisms.bayesian.people import checks, implications
from boundedmind.syllogisms.fitting.result import FORMAT_VERSION, Fit
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.variants import PHM

INTERVAL = (0.025, 0.975)


def describe(draws: pd.DataFrame) -> pd.DataFrame:
    """The mean and the central 95% interval of each column."""
    low, high = (draws.quantile(level) for level in INTERVAL)
    return pd.DataFrame({"mean": draws.mean(), "low": low, "high": high})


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
        groups = {}
        for i, (label, facts) in enumerate(about["groups"].items()):
            draws = arrays["posterior"]["group_means"].isel(group=i, drop=True)
            own = arrays["observed_data"]["group_counts"].isel(group=i, drop=True)
            part = {
                "posterior": draws.to_dataset("parameter"),
                "observed_data": own[own.sum("answer") > 0].to_dataset(name="counts"),
            }
            groups[label] = cls.from_arrays(part, about | facts | {"groups": {}})
        return cls(
            **{key: about[key] for key in ("name", "method", "n_participants", "n_trials")},
            parameters=means,
            observed=counts.div(counts.sum(axis=1), axis=0),
            predicted=PHM().table(counts.shape[1])(means).loc[counts.index],
            notices=tuple(about["notices"]),
            groups=dict(groups),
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
        return pd.DataFrame({p: implications.flat(self.arrays["posterior"], p) for p in PARAMETERS})

    def summary(self) -> pd.DataFrame:
        """Each parameter's mean and central 95% interval."""
        return describe(self.draws).assign(mean=self.parameters)

    def people(self) -> pd.DataFrame:
        """Each person's mean and interval for each parameter, beside their raw rate."""
        people = self._needs("people", "each person's answers")
        frame = people[["rate", "mean", "low", "high"]].to_dataframe().reset_index("parameter")
        return frame.reset_index(drop=True)[
            ["person", "group", "parameter", "rate", "mean", "low", "high"]
        ]

    def population(self, name: str) -> pd.DataFrame:
        """A hierarchical model's "centre", "spread", "correlation" or "effect", with intervals."""
        if name not in self.arrays["posterior"]:
            raise InputError(
                f'This fit has no "{name}". A hierarchical fit has centre and spread, effect if '
                'it has groups or covariates, and correlation if population="trait".'
            )
        values = self.arrays["posterior"][name].to_series()
        return describe(values.unstack(values.index.names[2:], sort=False))

    def differences(self) -> pd.DataFrame:
        """For each pair of groups, the second's parameters minus the first's."""
        if len(self.groups) < 2:
            raise InputError("Differences need at least two groups. Fit with by=COLUMN.")
        draws = {k: g.draws for k, g in self.groups.items() if isinstance(g, Posterior)}
        pairs = {(b, a): describe(draws[b] - draws[a]) for a, b in combinations(draws, 2)}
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
        counts, expected, simulated = self._replicate(rng)
        observed, replicated = (
            2 * (xlogy(x, x) - xlogy(x, expected)).sum(axis=(1, 2)) for x in (counts, simulated)
        )
        row = [observed.mean(), replicated.mean(), (replicated >= observed).mean()]
        return pd.DataFrame([row], ["deviance"], ["observed", "expected", "p"])

    def predictive(self, seed: int = 0) -> pd.DataFrame:
        """Each cell's observed share, with the mean and interval of pooled simulated studies."""
        counts, _, simulated = self._replicate(np.random.default_rng(seed))
        observed = self.observed.stack()
        shares = simulated / counts.sum(axis=-1, keepdims=True).round().clip(1)
        drawn = pd.DataFrame(shares.reshape(len(shares), -1), columns=observed.index)
        return describe(drawn).assign(observed=observed)

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        result = super().to_dict()
        result["intervals"] = self.summary()[["low", "high"]].T.to_dict("list")
        result |= {
            k: self.about[k] for k in ("sampler", "population", "diagnostics", "prior", "seed")
        }
        if len(self.groups) > 1:
            result["differences"] = self.differences().reset_index().to_dict("records")
        if "effect" in self.arrays["posterior"]:
            result["effects"] = self.population("effect").reset_index().to_dict("records")
        return result

    def __repr__(self) -> str:
        tables = {}
        if len(self.groups) > 1:
            tables["Differences between groups"] = self.differences()
        if self.about["covariates"] and "effect" in self.arrays["posterior"]:
            tables["Effects on the probit scale"] = self.population("effect")
        more = (f"\n\n{title}\n{table.round(4).to_string()}" for title, table in tables.items())
        return super().__repr__() + "".join(more)

    def save(self, path: str | Path) -> None:
        """Write everything to one NetCDF file, which `open_fit` and `az.from_netcdf` read."""
        about = json.dumps(self.about | {"format_version": FORMAT_VERSION})
        whole = xr.DataTree.from_dict(
            {"/": xr.Dataset(attrs={"boundedmind": about}), **self.arrays}
        )
        with writing(path) as scratch:
            whole.to_netcdf(scratch, engine="netcdf4")

    def _needs(self, group: str, what: str) -> Any:
        if group not in self.arrays:
            raise InputError(f"This needs {what}, which the fit of {self.name} does not hold.")
        return self.arrays[group]

    def _replicate(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Observed counts, and expected and simulated ones for each of many draws."""
        counts = self.arrays["observed_data"]["counts"].values
        table, draws = PHM().table(counts.shape[1]), self.draws.to_numpy()
        rows = pd.Index(table.syllogisms).get_indexer(self.observed.index)
        chosen = draws[:: max(1, len(draws) // 1000)]
        chances = (table.offset[rows] + np.inner(chosen, table.design[rows])).clip(0, 1)
        asked = counts.sum(axis=1)
        return (
            counts[None],
            chances * asked[:, None],
            rng.multinomial(asked.round().astype(int), chances),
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
