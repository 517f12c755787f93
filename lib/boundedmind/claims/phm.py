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


def model_1999() -> pd.DataFrame:
    """The predictions that Chater & Oaksford (1999) printed."""
    return datasets.table("model_1999").pivot_table("share", "syllogism", "answer", sort=False)


def parameters_1999() -> pd.Series:
    """Their parameters, as the paper's 64 × 4 matrix and their table give them."""
    printed = model_1999()
    cells = [("AA1", "A"), ("II1", "I"), ("EE1", "E"), ("OO1", "O"), ("AA1", "I"), ("AA1", "E")]
    return pd.Series([printed.loc[cell] for cell in cells], phm.PARAMETERS)


def hattori_parameters() -> pd.DataFrame:
    """The eight fits that Hattori (2016) printed."""
    return datasets.table("hattori_parameters").pivot_table(
        "value", "study", "parameter", sort=False
    )


@computes
def example() -> Values:
    shares = load("kj12").table.loc["AI1"] * 100
    return {
        "iac": shares["Iac"],
        "either_direction": shares["Iac"] + shares["Ica"],
        "invalid": valid_answers("AI1") == (NVC,),
        "rg16_people": len(load("rg16").person_counts()[0]),
    }


@computes
def equations() -> Values:
    p, ai1 = parameters_1999(), Syllogism("AI1")
    four, eight = PHM().table(4)(p), PHM().table(8)(p)
    walked = [[diagram.walk(s, c, p) for c in CONCLUSIONS] for s in SYLLOGISMS]
    rows_with_printed_nvc = [
        eight.loc[s].sum() + 1 - p["p_" + phm.max_quantifier(s)] - p["p_ent"] - 6 * p["p_err"]
        for s in SYLLOGISMS
    ]
    fitted = fit_table(load("co99"), method="means").parameters
    return {
        "model_column": (four - model_1999()).abs().max(axis=None),
        "diagram": np.allclose(walked, eight),
        "matrix": np.allclose(PHM(error="equation").table(8)(p), eight),
        "rows_sum": np.allclose(rows_with_printed_nvc, 1),
        "encoding": str([phm.direction(premise) for premise in ai1.premises]),
        "oac": diagram.path(ai1, "Oac")[-1],
        "ica": diagram.path(ai1, "Ica")[-1],
    } | {f"means.{name}": 100 * value for name, value in fitted.items()}


@computes
def table1() -> Values:
    study, theirs = load("co99"), parameters_1999()
    error = rmse(PHM().table(5)(theirs), study.proportions())
    values = {"co99.rmse": error} | {f"co99.{name}": value for name, value in theirs.items()}
    for method in ("rmse_without_nvc", "rmse"):
        fit = fit_table(study, method=method)
        values |= {f"{method}.{k}": v for k, v in {"rmse": fit.rmse, **fit.parameters}.items()}
    return values


@computes
def table2() -> Values:
    return {
        f"{method}.{name}": fit_table(load(name), method=method).parameters["p_I"]
        for method in ("rmse", "hattori")
        for name in TABLE_2
    }


@computes
def hattori() -> Values:
    theirs = hattori_parameters()
    return {
        name: (fit_table(load(name), method="hattori").parameters - printed).abs().max()
        for name, printed in theirs.iterrows()
    }


@computes
def figure2() -> Values:
    errors = ablation(load("rg16").proportions(9).to_numpy()).iloc[0]
    cost = pd.Series({g: errors[f"without {g}"] - errors["full model"] for g in ("G1", "G2", "G3")})
    return {
        "full_is_best": errors.idxmin() == "full model",
        "guessing_is_worst": errors.idxmax() == "guessing",
        "order": " > ".join(cost.sort_values(ascending=False).index),
        "much_more": cost["G3"] > 2 * cost["G2"],
        "near_guessing": cost["G1"] > errors["guessing"] - errors["without G1"],
    }


@computes
def inconsistencies() -> Values:
    study, theirs = load("co99"), parameters_1999()
    fit, strict = fit_table(study), fit_table(study, PHM(o_heuristic="strict"))
    p, printed, eight = fit.parameters, model_1999(), PHM().table(8)(theirs)
    entailed = [printed.loc[s, phm.entailments(phm.min_quantifier(s))] for s in SYLLOGISMS]
    return {
        "p_o_not_low": p["p_O"] >= min(p["p_E"], p["p_ent"]),
        "not_universal": strict.rmse > fit.rmse,
        "o_not_implemented": printed.loc["AO1", "O"] == printed.loc["AI1", "I"],
        "one_p_ent": len(set(entailed)) == 1,
        "undecided": all(eight.loc[s, "Iac"] == eight.loc[s, "Ica"] for s in ("AI3", "AI4")),
    }
