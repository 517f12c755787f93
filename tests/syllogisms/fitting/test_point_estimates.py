"""Expected values come from independent implementations, not from this one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, minimize

from boundedmind import PHM, InputError, Study, Table, fit, load
from boundedmind.syllogisms.fitting import ablations, estimators, simulation
from boundedmind.syllogisms.fitting.point_estimates import ESTIMATORS, fit_table
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import ANSWERS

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
    table = PHM().table(5)
    observed = load("js78-2b").proportions().to_numpy()
    G, h = table.limits()
    general = minimize(
        lambda p: estimators.rmse(table.probabilities(p), observed),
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
    result = fit("co99-1")
    table = load("co99-1").table
    assert list(result.predicted.columns) == ["A", "M", "F", "O"]
    assert result.parameters["p_O"] == pytest.approx(table.filter(like="OO", axis=0)["O"].mean())
    with pytest.raises(InputError, match="endorsement"):
        fit("co99-1", method="mle")


def one_row(counts):
    """A study of AA1 alone, whose five answers are p_A, p_ent, p_err, p_err and the rest."""
    return Study.from_counts("one", pd.DataFrame([counts], ["AA1"], ANSWERS[len(counts)]))


@pytest.mark.parametrize("method", ESTIMATORS)
def test_one_row_by_hand(method):
    result = fit_table(one_row([10, 4, 3, 1, 2]), method=method)
    expected = {"p_A": 0.5, "p_ent": 0.2, "p_err": 0.1}
    assert dict(result.parameters.dropna()) == pytest.approx(expected, abs=1e-6)
    assert result.rmse == pytest.approx(np.sqrt(2 * 0.05**2 / 5))
    assert result.n_trials == 20
    assert result.on_bound == ()
    assert len(result.notices) == 1


def test_an_answer_that_nobody_gave_puts_its_parameter_on_a_bound():
    result = fit_table(one_row([10, 0, 3, 1, 6]))
    assert result.on_bound == ("p_ent",)
    assert str(result.parameters["p_ent"]) == "0.0"
    assert result.notices[0].startswith("On a bound: p_ent.")


def test_without_any_nvc_all_parameters_of_the_row_share_a_bound():
    assert fit_table(one_row([10, 4, 3, 3, 0])).on_bound == ("p_A", "p_ent", "p_err")


def test_means_that_add_up_to_more_than_one_give_way_to_the_nearest_valid_fit():
    # The means are p_A = .5 and p_ent = .6, so that NVC in AA1 would be -.1.
    counts = pd.DataFrame([[5, 5, 0, 0, 0], [0, 1, 0, 7, 2]], ["AA1", "II1"], ANSWERS[5])
    result = fit_table(Study.from_counts("two", counts), method="means")
    assert "nearest valid fit" in result.notices[0]
    # With p_A = 1 - p_ent, the loss is 2 (p_ent - .5)² + (p_ent - .7)².
    assert result.parameters["p_ent"] == pytest.approx(1.7 / 3)


def test_valid_means_are_kept_where_least_squares_would_differ():
    # Least squares would count each of the two half cells of AA3 a quarter, and give .6.
    counts = [[7, 0, 0, 0, 0, 0, 0, 0, 3], [2, 0, 0, 0, 2, 0, 0, 0, 6]]
    study = Study.from_counts("two", pd.DataFrame(counts, ["AA1", "AA3"], ANSWERS[9]))
    result = fit_table(study, answers=9, method="means")
    assert result.parameters["p_A"] == pytest.approx((0.7 + 0.4) / 2)


def test_likelihood_weighs_rows_by_their_counts_and_least_squares_does_not():
    table = Table.from_function(lambda s, a, p: p["x"] if a == "A" else 0, ["x"], ANSWERS[5])
    counts = pd.DataFrame([[9, 0, 0, 0, 21], [7, 0, 0, 0, 3]], ["AA1", "AA2"], ANSWERS[5])
    study = Study.from_counts("two", counts)
    assert fit_table(study, table, method="mle").parameters["x"] == pytest.approx(16 / 40)
    assert fit_table(study, table).parameters["x"] == pytest.approx((0.3 + 0.7) / 2)


@pytest.mark.parametrize("answers, p_A", [(4, 0.55), (5, 0.55), (8, 0.5), (9, 0.5)])
def test_a_table_brings_its_own_answers(answers, p_A):
    result = fit_table(one_row([10, 2, 1, 1, 1, 1, 1, 1, 2]), PHM().table(answers))
    assert tuple(result.observed.columns) == ANSWERS[answers]
    assert result.parameters["p_A"] == pytest.approx(p_A)


def test_a_likelihood_needs_nvc_and_phm_needs_five_answers_or_nine():
    study = one_row([10, 4, 3, 1, 2])
    with pytest.raises(InputError, match="includes NVC"):
        fit_table(study, PHM().table(4), method="mle")
    with pytest.raises(InputError, match="Use 5 or 9"):
        fit_table(study, answers=6)


def test_a_version_of_phm_brings_its_own_parameters():
    result = fit_table(one_row([10, 4, 3, 1, 2]), PHM(entailment_by_max=True, max_heuristic=False))
    expected = {"p_min": 0.5, "p_ent_A": 0.2, "p_err": 0.1}
    assert dict(result.parameters.dropna()) == pytest.approx(expected)


def test_one_unidentified_parameter_is_spoken_of_in_the_singular():
    counts = pd.DataFrame(1, ["AA1", "II1", "EE1"], ANSWERS[5])
    (notice,) = fit_table(Study.from_counts("three", counts)).notices
    assert "identify p_O: no syllogism that was answered isolates it." in notice
