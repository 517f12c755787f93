"""The paragraph on methods that ends a report on syllogisms, ready to paste into a paper."""

from typing import NamedTuple

import boundedmind
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.study import Study
from boundedmind.tools.html.findings import REPLICATES, Findings
from boundedmind.tools.html.page import Section
from boundedmind.tools.references import SOFTWARE_CITATION, references, software_reference


class Passage(NamedTuple):
    """Some words, and the keys in the bibliography of the works that they cite."""

    text: str
    cited: tuple[str, ...] = ()


POPULATION_MODELS = {
    "beta": Passage("beta model (Smith & Batchelder, 2010)", ("smith2010",)),
    "trait": Passage("latent-trait model (Klauer, 2010)", ("klauer2010",)),
}


def methods_section(findings: Findings) -> Section:
    """A passage on each analysis that was run, and then the works that they cite."""
    passages = [_on_least_squares(findings.least_squares)]
    if findings.posterior is not None:
        passages.append(_on_posterior(findings.posterior))
    if findings.bootstrap is not None:
        passages.append(_on_bootstrap(findings.study))
    if findings.comparison is not None:
        passages.append(_on_comparison(findings.comparison))
    software = f"boundedmind {boundedmind.__version__} {SOFTWARE_CITATION}"
    passages.append(Passage(f"All analyses used {software}."))

    paragraph = " ".join(passage.text for passage in passages)
    cited = [key for passage in passages for key in passage.cited]
    works = [*references(cited), software_reference()]
    return Section("Methods and references").say(paragraph, *works)


def _on_least_squares(point: Fit) -> Passage:
    syllogisms, answers = point.observed.shape
    text = (
        "We fitted the Probability Heuristics Model (Chater & Oaksford, 1999), as formalised by "
        f"Elflein and Ragni (2018), to {syllogisms} syllogisms with {answers} response categories, "
        f"by least squares on the pooled response proportions (RMSE = {point.rmse:.4f})."
    )
    return Passage(text, ("chater1999", "elflein2018"))


def _on_posterior(posterior: Posterior) -> Passage:
    if posterior.method == "bayes":
        return Passage(
            "We also computed the posterior of a multinomial model under their uniform priors."
        )
    model = POPULATION_MODELS[posterior.about["population"]]
    diagnostics = posterior.about["diagnostics"]
    text = (
        f"We also fitted a hierarchical {model.text} with four chains of NUTS (largest R-hat "
        f"{diagnostics['r_hat']:.3f}, smallest bulk ESS {diagnostics['ess']:.0f}, "
        f"{diagnostics['divergences']} divergences)."
    )
    return Passage(text, model.cited)


def _on_bootstrap(study: Study) -> Passage:
    text = (
        f"Intervals for least squares come from {REPLICATES:,} Bayesian bootstrap replicates "
        f"over the {study.n_participants} participants (Rubin, 1981)."
    )
    return Passage(text, ("rubin1981",))


def _on_comparison(comparison: Comparison) -> Passage:
    sources = "Khemlani & Johnson-Laird, 2012"
    cited = ["khemlani2012"]
    if "transset" in comparison.models:
        sources += "; Brand et al., 2019"
        cited.append("brand2019")
    folds = comparison.settings["folds"]
    answers = comparison.settings["answers"]
    text = (
        f"Models (see {sources}) were compared by {folds}-fold "
        f"cross-validation over participants on {answers} response "
        "categories, predicting each answer before seeing it. Theories that only list answers "
        "chose evenly among them, with uniform lapses at a rate that varied between "
        "participants. A tie among k answers earned 1/k, log loss is in nats, and intervals "
        "for paired differences treat participants as the independent units."
    )
    return Passage(text, tuple(cited))
