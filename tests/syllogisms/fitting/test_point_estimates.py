"""Expected values come from independent implementations, not from this one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, minimize

from boundedmind import PHM, InputError, Study, fit, load
from boundedmind.syllogisms.fitting import ablations, estimators, holdout, resampling, simulation
from boundedmind.syllogisms.fitting.point_estimates import ESTIMATORS
from boundedmind.syllogisms.phm import PARAMETERS

TRUE = pd.Series([0.55, 0.35, 0.25, 0.15, 0.12, 0.03], PARAMETERS)


@pytest.mark.parametrize(
    "name, answers, method, expected",
    [
        ("co99", 5, "rmse", [0.6804, 0.3481, 0.1802, 0.1655, 0.1089, 0.0175]),
        ("rg16", 5, "rmse", [0.6416, 0.3899, 0.3071, 0.2906, 0.1702, 0.0370]),
        ("rg16", 5, "hattori", [0.6618, 0.3993, 0.3304, 0.2710, 0.1593, 0.0334]),
        ("rg16", 5, "mle", [0.6241, 0.3911, 0.3042, 0.2973, 0.1702, 0.0370]),
        ("rg16", 9, "rmse", [0.5599, 0.3299, 0.2395, 0.2252, 0.1298, 0.0369]),
    ],
)
def test_reference_parameters(name, answers, method, expected):
    assert list(fit(name, answers=answers, method=method).parameters) == pytest.approx(
        expected, abs=5e-5
    )


def test_reference_errors():
    errors = [
        fit("co99", rows="as_is").rmse,
        fit("co99", method="rmse_without_nvc").rmse,
        fit("rg16", method="hattori").hattori_rmse,
        fit("rg16", PHM(error="equation"), answers=9).rmse,
        *ablations.ablation(load("rg16").proportions(9).to_numpy()).iloc[0],
    ]
    expected = [0.0977, 0.1006, 0.0785, 0.0686, 0.0682, 0.0711, 0.0812, 0.0851, 0.1303, 0.1435]
    assert errors == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("method", ESTIMATORS)
@pytest.mark.parametrize("answers", [5, 9])
def test_fits_recover_simulated_parameters(method, answers, rng):
    study = simulation.simulate(PHM().table(answers), pd.DataFrame([TRUE] * 300, range(300)), rng)
    assert np.allclose(fit(study, answers=answers, method=method).parameters, TRUE, atol=0.03)


def ragged_counts(seed, answers):
    """A small, lopsided study of a few syllogisms, which pushes fits onto their bounds."""
    rng = np.random.default_rng(seed)
    table = PHM().table(answers)(TRUE).sample(rng.integers(1, 65), random_state=rng)
    weights = table * rng.dirichlet(np.full(answers, 0.3)) + 1e-12
    counts = rng.multinomial(rng.integers(1, 9), weights.div(weights.sum(axis=1), axis=0))
    return pd.DataFrame(counts, table.index, table.columns)


@given(st.integers(0, 10**6), st.sampled_from([5, 9]))
def test_every_method_is_valid_and_wins_by_its_own_measure(seed, answers):
    study = Study.from_counts("ragged", ragged_counts(seed, answers))
    fits = {method: fit(study, answers=answers, method=method) for method in ESTIMATORS}
    loss = {
        m: -(study.table * np.log(f.predicted + 1e-300)).sum(axis=None) for m, f in fits.items()
    }
    for method, other in fits.items():
        assert np.allclose(other.predicted.sum(axis=1), 1, atol=1e-5)
        assert fits["rmse"].rmse <= other.rmse + 1e-7
        assert fits["hattori"].hattori_rmse <= other.hattori_rmse + 1e-5
        assert loss["mle"] <= loss[method] + 1e-5


def test_bounded_least_squares_agrees_with_a_general_optimiser():
    table, observed = PHM().table(5), load("js78-2b").proportions().to_numpy()
    G, h = table.limits()
    general = minimize(
        lambda p: estimators.rmse(table.offset + table.design @ p, observed),
        TRUE,
        constraints=LinearConstraint(G, -h),
        tol=1e-14,
    )
    result = fit("js78-2b")
    assert np.allclose(result.parameters, general.x, atol=1e-5)
    assert result.on_bound == ("p_O",)


@pytest.mark.parametrize("method", ESTIMATORS)
def test_unidentified_parameters_get_no_value(method):
    result = fit("h17-1", method=method).to_dict()
    assert [k for k, v in result["parameters"].items() if v is None] == ["p_I", "p_E", "p_O"]
    assert "cannot identify p_I, p_E and p_O" in result["notices"][-1]


def test_rows_are_joined_by_label():
    study = load("rg16")
    shuffled = replace(study, table=study.table.iloc[::-1, ::-1])
    assert np.allclose(fit(shuffled, answers=9).parameters, fit(study, answers=9).parameters)


def test_endorsement_rates_are_fitted_without_nvc():
    result, table = fit("co99-1"), load("co99-1").table
    assert list(result.predicted.columns) == ["A", "M", "F", "O"]
    assert result.parameters["p_O"] == pytest.approx(table.filter(like="OO", axis=0)["O"].mean())
    with pytest.raises(InputError, match="endorsement"):
        fit("co99-1", method="mle")


def test_bootstrap_spread_is_the_standard_error_over_people(rng):
    counts = rng.multinomial(1, [0.3, 0.7], size=(200, 1))
    share = counts[:, 0, 0].mean()
    spread = resampling.bootstrap(counts, 4000, rng)[:, 0, 0].std()
    assert spread == pytest.approx(np.sqrt(share * (1 - share) / 200), rel=0.05)


def test_a_held_out_score_ignores_the_rest_of_its_fold(rng):
    _, counts = load("rg16").person_counts()
    fold = holdout.folds(len(counts), rng)
    before = holdout.held_out_log_loss(PHM().table(5), counts, fold)
    changed = counts.copy()
    changed[0] = changed[0, :, ::-1]
    after = holdout.held_out_log_loss(PHM().table(5), changed, fold)
    assert np.array_equal((before == after)[1:], (fold == fold[0])[1:])
