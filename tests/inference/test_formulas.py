"""What a formula is taken to mean, and what an effect is."""

import numpy as np
import pytest
from formulaic import model_matrix
from scipy.special import ndtr

from boundedmind import InputError, Study
from boundedmind.inference import effects
from boundedmind.inference.draws import Draws
from boundedmind.inference.formulas import design_of


def labels(design, columns):
    return [design.label(column) for column in columns[1:]]


@pytest.mark.parametrize(
    ("formula", "columns", "slopes"),
    [
        ("1", [], []),
        ("~ arm + age", ["arm = b", "arm = c", "age"], []),
        ("age * sitting", ["age", "sitting", "age:sitting"], ["sitting"]),
        ("C(sitting) * step", ["sitting = 2", "step", "sitting = 2:step"], "all"),
        ("C(arm, levels=['c', 'a', 'b'])", ["arm = a", "arm = b"], []),
        ("C(arm, contr.treatment('b'))", ["arm = a", "arm = c"], []),
        ("C(sitting, levels=[2, 1])", ["sitting = 1"], "all"),
        ("C(step > 3)", ["C(step > 3) = 1"], "all"),
        ("np.log(age) + {age**2}", ["np.log(age)", "age ** 2"], []),
        ("scale(age)", ["scale(age)"], []),
        ("I(trial > 6)", ["I(trial > 6)"], "all"),
        ("log(rt)", ["log(rt)", "mean log(rt)"], ["log(rt)"]),
    ],
)
def test_people_get_a_slope_for_just_what_varies_within_them(mixed, formula, columns, slopes):
    design, _ = design_of(mixed, formula)
    assert labels(design, design.columns) == columns
    assert labels(design, design.own_columns) == (columns if slopes == "all" else slopes)


def test_groups_are_crossed_and_keep_the_order_of_their_labels(mixed):
    design, _ = design_of(mixed, by=["arm", "sitting"])
    assert design.variables["arm"].levels == ("b", "a", "c")
    assert len(design.columns) == len(mixed.split("arm, sitting")) == 6
    assert len(design.units) == 12


def test_the_design_spans_what_formulaic_makes_of_the_formula(mixed):
    design, _ = design_of(mixed, "arm * sitting * step + age")
    numbers = mixed.trials.astype({"sitting": float, "step": float, "age": float})
    theirs = model_matrix("arm * sitting * step + age", numbers).to_numpy(float)
    ours = design.between[design.person] * design.within[design.unit][:, design.slots]
    assert ours.shape == theirs.shape
    assert np.linalg.matrix_rank(np.hstack([ours, theirs])) == ours.shape[1]


def test_what_was_added_to_a_formula_is_said(mixed):
    _, notices = design_of(mixed, "age:trial + rt")
    assert [word in " ".join(notices) for word in ("age and trial", "order", "mean rt")] == [
        True
    ] * 3


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("height", 'no column "height"'),
        ("log(height)", 'no column "height"'),
        ("answer", "answers themselves"),
        ("arm *", "cannot be read"),
        ("p_I ~ arm", 'Write "arm"'),
        ("arm + (1 | person)", "of their own anyway"),
        ("log(step)", "no number in 12 trials"),
        ("log(arm)", "cannot be computed"),
        ("poly(step, 2)", r"cannot have poly\(step, 2\)"),
        ("lag(rt)", r"cannot have lag\(rt\)"),
        ("C(arm, contr.sum)", "cannot have contr.sum"),
        ("C(arm, contr.poly())", "cannot have contr.poly"),
        ("C(arm, contrasts=contr.helmert)", "cannot have contr.helmert"),
        ("C(arm, spans_intercept=False)", "cannot have spans_intercept"),
        ("arm - 1", "intercept always stays"),
        ("0 + arm", "intercept always stays"),
        ("arm * age - age", 'cannot have "-"'),
        ("step**2", r"I\(trial\*\*2\)"),
        ("arm / age", 'cannot have "/"'),
        ("2:age", 'cannot have "2"'),
        ("I(age == 'old')", "labels for numbers"),
        ("I(2)", "names no column"),
        ("C(arm, levels=['a', 'b'])", "just those in the data"),
        ("sitting + I(2 * sitting)", "cannot tell"),
        ("arm + C(age)", "cannot tell"),
        ("I(age > 100)", "cannot tell"),
        ("syllogism", "at most"),
    ],
)
def test_a_formula_that_cannot_be_fitted_says_why(mixed, formula, words):
    with pytest.raises(InputError, match=words):
        design_of(mixed, formula)


@pytest.mark.parametrize(("cell", "words"), [("", '"rt!="'), ("NA", '"NA".*"rt!="')])
def test_a_trial_without_a_number_is_never_dropped_silently(mixed, cell, words):
    trials = mixed.trials.copy()
    trials.loc[30, "rt"] = cell
    with pytest.raises(InputError, match=f"erson v .*{words}"):
        design_of(Study.from_trials("gap", trials), "rt")


def with_column(mixed, values):
    """The study with a column z that holds a value for each of its six people."""
    column = mixed.trials.person.map(dict(zip("uvwxyz", values.split())))
    return Study.from_trials("with z", mixed.trials.assign(z=column))


@pytest.mark.parametrize("design", [{"formula": "z"}, {"covariates": ["z"]}, {"by": ["z"]}])
@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("a a b b NA NA", 'y has no value of "z", only "NA"'),
        ("a a b b -99 -99", "y has -99"),
        ("19 23 63 31 40 -99", "z has -99.*--missing=-99"),
        ("19 23 63 31 40 999", "z has 999"),
        ("19 23 21 22 20 99", "z has 99 "),
        ("19 23 63 31 40 -1", "z has -1 "),
        ("0 1 0 1 1 -9", "z has -9 "),
    ],
)
def test_no_value_is_never_taken_for_one(mixed, design, values, words):
    with pytest.raises(InputError, match=words):
        design_of(with_column(mixed, values), **design)


@pytest.mark.parametrize(
    "values",
    [
        "19 20 21 22 23 74",
        "19 30 45 60 72 99",
        "310 420 999 515 640 14000",
        "-1 -1 0 0 1 1",
        "-1 -1 -1 1 1 1",
        "-99 -40 12 85 -3 60",
        "+ + + - - -",
    ],
)
def test_honest_values_pass_however_skewed(mixed, values):
    design, _ = design_of(with_column(mixed, values), "z")
    assert len(design.columns) == 2


def test_effects_are_changes_in_the_mean_parameter(mixed):
    """If a score is normal with mean m and variance v, the mean of Φ is Φ(m / √(1 + v))."""
    design, _ = design_of(mixed, "I(arm == 'a') * step")
    raw = design.units.assign(one=1, both=design.units.prod(axis=1)).to_numpy()
    wanted = raw @ [0.8, 0.1, -0.5, -0.05]
    columns = design.matrix(design.units, design.columns)
    fixed = np.linalg.lstsq(columns, wanted)[0]
    draws = Draws(fixed.reshape(1, 4, 1), np.diag([0.7, 0.3])[None], np.zeros((1, 6, 2)))

    steps = np.arange(12.0)

    def mean(in_a, step):
        variance = 0.7**2 + (0.3 * (step - steps.mean()) / steps.std()) ** 2
        return ndtr((0.8 * in_a + (0.1 - 0.05 * in_a) * step - 0.5) / np.sqrt(1 + variance)).mean()

    def slope(in_a):
        return (mean(in_a, steps + 0.01) - mean(in_a, steps - 0.01)) / 0.02

    imagined = effects.Imagined(design)
    arm, step, both = (imagined.effect(ndtr, draws, column).item() for column in design.columns[1:])
    overall = (mean(1, steps) + 2 * mean(0, steps)) / 3
    assert imagined.mean(ndtr, draws).item() == pytest.approx(overall, abs=0.002)
    assert arm == pytest.approx(mean(1, steps) - mean(0, steps), abs=0.002)
    assert step == pytest.approx((slope(1) + 2 * slope(0)) / 3, abs=0.0006)
    assert both == pytest.approx(slope(1) - slope(0), abs=0.0006)


def test_a_number_with_two_values_has_its_effect_for_a_step_of_one(mixed):
    found = []
    for formula in ["C(sitting)", "sitting", "I(10 * sitting)"]:
        design, _ = design_of(mixed, formula)
        draws = Draws(np.array([[[0.2], [0.5]]]), 0.5 * np.eye(2)[None], np.zeros((1, 6, 2)))
        found.append(effects.Imagined(design).effect(ndtr, draws, design.columns[1]).item())
    change = ndtr(0.7 / np.sqrt(1.5)) - ndtr(-0.3 / np.sqrt(1.5))
    assert found == pytest.approx([change, change, change / 10], abs=0.002)


@pytest.mark.parametrize(
    ("header", "written"),
    [(name, name) for name in ("key.rt", "scale", "lag", "Q", "log", "C")]
    + [("time (s) | raw", "`time (s) | raw`"), ("a b", "Q('a b')")],
)
def test_a_column_may_have_any_name(mixed, header, written):
    study = Study.from_trials("named", mixed.trials.rename(columns={"age": header}))
    ages = mixed.trials.age.astype(float).to_numpy()
    for formula, expected in {written: ages, f"log({written})": np.log(ages)}.items():
        (variable,) = design_of(study, formula)[0].variables.values()
        assert variable.values == pytest.approx(expected)


@pytest.mark.parametrize(
    "factor", ["scale(age)", "center(sqrt(age))", "I(-age / 2 + exp(sitting) ** 2)", "log10(age)"]
)
def test_a_factor_is_worth_what_formulaic_computes(mixed, factor):
    numbers = mixed.trials[["age", "sitting"]].astype(float)
    theirs = model_matrix(f"0 + {factor}", numbers, context={"sqrt": np.sqrt})
    ours = next(iter(design_of(mixed, factor)[0].variables.values()))
    assert ours.values == pytest.approx(theirs.to_numpy().ravel())


@pytest.mark.parametrize(
    "code", ["I(open({path}, 'w'))", "age.to_csv({path})", "I([np.save({path}, 1), age][1])"]
)
def test_a_formula_runs_no_python(mixed, tmp_path, code):
    with pytest.raises(InputError, match="cannot have"):
        design_of(mixed, code.format(path=repr(str(tmp_path / "made"))))
    assert not list(tmp_path.iterdir())
