"""Our values for the point estimates of Elflein & Ragni (2018)."""

import numpy as np
import pandas as pd

from boundedmind import datasets
from boundedmind.claims.ledger import Values, computes
from boundedmind.syllogisms import diagram, phm
from boundedmind.syllogisms.bundled import TABLE_2, load
from boundedmind.syllogisms.fitting.ablations import ablation
from boundedmind.syllogisms.fitting.estimators import rmse
from boundedmind.syllogisms.fitting.point_estimates import fit_table
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import CONCLUSIONS, NVC, SYLLOGISMS, Syllogism
from boundedmind.syllogisms.variants import PHM

# For each parameter, a cell of the 1999 predictions that is equal to it.
CELLS_1999 = {
    "p_A": ("AA1", "A"),
    "p_I": ("II1", "I"),
    "p_E": ("EE1", "E"),
    "p_O": ("OO1", "O"),
    "p_ent": ("AA1", "I"),
    "p_err": ("AA1", "E"),
}
# We read the paper's "≫" as "more than this many times".
MUCH_MORE = 2


def model_1999() -> pd.DataFrame:
    """The predictions that Chater & Oaksford (1999) printed, as syllogisms × four answers."""
    return datasets.table("model_1999").pivot_table("share", "syllogism", "answer", sort=False)


def parameters_1999() -> pd.Series:
    """Their parameters, as the paper's 64 × 4 matrix and their table give them."""
    printed = model_1999()
    return pd.Series({name: printed.loc[cell] for name, cell in CELLS_1999.items()})


def hattori_parameters() -> pd.DataFrame:
    """The eight fits that Hattori (2016) printed, as studies × parameters."""
    printed = datasets.table("hattori_parameters")
    return printed.pivot_table("value", "study", "parameter", sort=False)


@computes
def example() -> Values:
    """The introduction: how people answer the syllogism AI1."""
    percent = load("kj12").table.loc["AI1"] * 100
    people, _ = load("rg16").person_counts()
    return {
        "iac": percent["Iac"],
        "either_direction": percent["Iac"] + percent["Ica"],
        "invalid": valid_answers("AI1") == (NVC,),
        "rg16_people": len(people),
    }


@computes
def equations() -> Values:
    """Whether the paper's equations, diagram, matrix and worked examples agree."""
    p = parameters_1999()
    undirected = PHM().table(4)(p)
    matrix = PHM().table(8)(p)
    by_diagram = [
        [diagram.walk(syllogism, conclusion, p) for conclusion in CONCLUSIONS]
        for syllogism in SYLLOGISMS
    ]
    by_equation = PHM(error="equation").table(8)(p)
    row_sums = [
        matrix.loc[syllogism].sum() + _printed_nvc(syllogism, p) for syllogism in SYLLOGISMS
    ]
    ai1 = Syllogism("AI1")
    values = {
        "model_column": (undirected - model_1999()).abs().max(axis=None),
        "diagram": np.allclose(by_diagram, matrix),
        "matrix": np.allclose(by_equation, matrix),
        "rows_sum": np.allclose(row_sums, 1),
        "encoding": str([phm.direction(premise) for premise in ai1.premises]),
        "oac": _leaf(ai1, "Oac"),
        "ica": _leaf(ai1, "Ica"),
    }
    for name, mean in fit_table(load("co99"), method="means").parameters.items():
        values[f"means.{name}"] = 100 * mean
    return values


def _printed_nvc(syllogism: Syllogism, p: pd.Series) -> float:
    """The paper's chance of NVC with its signs mended. It counts six errors in every figure."""
    return float(1 - p["p_" + phm.max_quantifier(syllogism)] - p["p_ent"] - 6 * p["p_err"])


def _leaf(syllogism: Syllogism, conclusion: str) -> str:
    """Where a conclusion's path through the paper's diagram ends."""
    return diagram.path(syllogism, conclusion)[-1]


@computes
def table1() -> Values:
    """Table 1: the 1999 parameters, and fits to the same data without and with NVC."""
    study = load("co99")
    theirs = parameters_1999()
    their_rmse = rmse(PHM().table(5)(theirs), study.proportions())
    values = _table1_row("co99", their_rmse, theirs)
    for method in ("rmse_without_nvc", "rmse"):
        fit = fit_table(study, method=method)
        values |= _table1_row(method, fit.rmse, fit.parameters)
    return values


def _table1_row(row: str, error: float, parameters: pd.Series) -> dict[str, float]:
    cells = {"rmse": error, **parameters}
    return {f"{row}.{column}": value for column, value in cells.items()}


@computes
def table2() -> Values:
    """Table 2: p_I in five studies, by the paper's measure of error and by Hattori's."""
    return {
        f"{method}.{name}": fit_table(load(name), method=method).parameters["p_I"]
        for method in ("rmse", "hattori")
        for name in TABLE_2
    }


@computes
def hattori() -> Values:
    """For each of Hattori's studies, the largest gap between his parameters and our refit."""
    gaps = {}
    for name, printed in hattori_parameters().iterrows():
        ours = fit_table(load(name), method="hattori").parameters
        gaps[name] = (ours - printed).abs().max()
    return gaps


@computes
def figure2() -> Values:
    """Figure 2: how much the error in RG16 rises without each heuristic."""
    errors = ablation(load("rg16").proportions(9).to_numpy()).iloc[0]
    without = pd.Series({code: errors[f"without {code}"] for code in ("G1", "G2", "G3")})
    rise = without - errors["full model"]
    return {
        "full_is_best": errors.idxmin() == "full model",
        "guessing_is_worst": errors.idxmax() == "guessing",
        "order": " > ".join(rise.sort_values(ascending=False).index),
        "much_more": rise["G3"] > MUCH_MORE * rise["G2"],
        "near_guessing": rise["G1"] > errors["guessing"] - without["G1"],
    }


@computes
def inconsistencies() -> Values:
    """Where the theory of 1999 says one thing in words and another in its predictions."""
    study = load("co99")
    fit = fit_table(study)
    p = fit.parameters
    always_avoiding_o = fit_table(study, PHM(o_heuristic="strict"))

    printed = model_1999()
    entailed_shares = {
        printed.loc[syllogism, phm.entailments(phm.min_quantifier(syllogism))]
        for syllogism in SYLLOGISMS
    }
    figures_3_and_4 = PHM().table(8)(parameters_1999()).loc[["AI3", "AI4"]]
    return {
        "p_o_not_low": p["p_O"] >= min(p["p_E"], p["p_ent"]),
        "not_universal": always_avoiding_o.rmse > fit.rmse,
        "o_not_implemented": printed.loc["AO1", "O"] == printed.loc["AI1", "I"],
        "one_p_ent": len(entailed_shares) == 1,
        "undecided": all(figures_3_and_4["Iac"] == figures_3_and_4["Ica"]),
    }
