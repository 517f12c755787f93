"""Four estimates of one difference between groups, where the truth is and is not as they assume.

The treated group is a copy of the control group with some answers changed, so that the true
difference is known exactly and no luck of sampling comes between the estimates.
"""

import warnings
from itertools import product

import numpy as np
import pandas as pd

from boundedmind.errors import Notice
from boundedmind.syllogisms import phm
from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
from boundedmind.syllogisms.bayesian.planning import pilots
from boundedmind.syllogisms.bayesian.pooled import fit_pooled
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.fitting.simulation import simulate
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import NVC, SYLLOGISMS
from boundedmind.syllogisms.theories.translation import model_of_table
from boundedmind.syllogisms.variants import PHM
from recipes import Files, Recipe

# Both ways change as many answers: (one in so many people responds, this share of their copies).
RESPONDERS = {"everyone": (1, 0.15), "a few": (6, 0.9)}
MIN_ANSWER = {syllogism: phm.min_quantifier(syllogism) for syllogism in SYLLOGISMS}


def control_group(size: int, rng: np.random.Generator) -> pd.DataFrame:
    """The trials of people like those of RG16."""
    population = pilots.rg16().population
    scores = rng.multivariate_normal(
        population.location, population.covariance, size, method="cholesky"
    )
    people = pd.DataFrame(population.model.link(scores), columns=phm.PARAMETERS)
    trials = simulate(PHM().table(5), people, rng).trials
    assert trials is not None
    return trials.astype(str).assign(arm="control")


def treated_group(control: pd.DataFrame, who: str, instead: str, luck: np.ndarray) -> pd.DataFrame:
    """The same trials, in which some copies after "All" have become doubts or entailments."""
    one_in, share = RESPONDERS[who]
    min_answer = control.syllogism.map(MIN_ANSWER)
    copies_after_all = (control.answer == min_answer) & control.syllogism.str.contains("A")
    responds = control.person.astype(int) % one_in == 0
    new_answer = NVC if instead == "doubt" else min_answer.map(phm.entailments)
    answer = control.answer.mask(copies_after_all & responds & (luck < share), new_answer)
    return control.assign(answer=answer, person="twin of " + control.person, arm="treated")


def fits_of(study: Study, draws: int) -> dict[str, Posterior]:
    """The study by each method. The last is a theory that allows for what was done."""
    wider = model_of_table(PHM(entailment_by_max=True).table(5), "phm_variant")
    with warnings.catch_warnings(action="ignore", category=Notice):
        return {
            "pooled": fit_pooled(study, by="arm"),
            "beta": fit_hierarchical(study, by="arm", population="beta", draws=draws),
            "trait": fit_hierarchical(study, by="arm", draws=draws),
            "wider": fit_hierarchical(study, wider, by="arm", draws=draws),
        }


def make(people: int, draws: int) -> Files:
    """For each truth and method, the difference in p_A beside that in the raw rates."""
    rng = np.random.default_rng(0)
    control = control_group(people, rng)
    luck = rng.random(len(control))
    rows = []
    for who, instead in product(RESPONDERS, ["doubt", "entail"]):
        treated = treated_group(control, who, instead, luck)
        raw = -(treated.answer != control.answer).sum() / control.syllogism.str.contains("A").sum()
        study = Study.from_trials("twins", pd.concat([control, treated]))
        for method, fit in fits_of(study, draws).items():
            difference = fit.differences().loc["treated", "control", "p_A"].to_dict()
            facts = {"who": who, "instead": instead, "method": method, "raw": raw}
            rows.append(facts | difference | {"least_p": fit.check().p.min()})
    return {"parting_estimates.csv": pd.DataFrame(rows)}


RECIPE = Recipe(
    make,
    full={"people": 120, "draws": 500},
    small={"people": 3, "draws": 5},
    inputs=("trait_draws.csv",),
)
