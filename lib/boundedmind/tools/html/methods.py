"""The paragraph on methods that ends a report on syllogisms, ready to paste into a paper."""

import math
from importlib.util import find_spec
from typing import NamedTuple

import boundedmind
from boundedmind.errors import listing
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.bayesian.priors import SPREAD_SHAPE
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.theories.ranges import HALF_OPEN_SCALE, OPEN_SCALE, Range
from boundedmind.syllogisms.theory import Theory
from boundedmind.syllogisms.variants import PHM
from boundedmind.tables import p_value
from boundedmind.tools.html.findings import REPLICATES, Findings
from boundedmind.tools.html.page import Section
from boundedmind.tools.html.wording import model_in_words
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
    passages = [_on_least_squares(findings)]
    if findings.pooled is not None:
        passages.append(_on_pooled_posterior(findings, findings.pooled))
    if findings.hierarchical is not None:
        passages.append(_on_hierarchical_fit(findings, findings.hierarchical))
    if findings.contrast is not None:
        passages.append(_on_contrast(findings))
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


def theory_in_words(findings: Findings) -> str:
    """The report's theory, as a sentence names it."""
    if findings.is_phm:
        return "PHM"
    return f"the theory “{model_in_words(findings.least_squares.model)}”"


def _on_least_squares(findings: Findings) -> Passage:
    point = findings.least_squares
    syllogisms, answers = point.observed.shape
    theory = theory_in_words(findings)
    cited: tuple[str, ...] = ()
    if isinstance(findings.theory, PHM):
        version = "" if findings.is_phm else f"{theory}, a version of "
        theory = (
            f"{version}the Probability Heuristics Model (Chater & Oaksford, 1999), as formalised "
            "by Elflein and Ragni (2018),"
        )
        cited = ("chater1999", "elflein2018")
    text = (
        f"We fitted {theory} to {syllogisms} syllogisms with {answers} response categories, "
        f"by least squares on the pooled response proportions (RMSE = {point.rmse:.3f})."
    )
    return Passage(text, cited)


def _on_pooled_posterior(findings: Findings, posterior: Posterior) -> Passage:
    if findings.is_phm:
        return Passage(
            "We also computed the posterior of a multinomial model under their uniform priors."
        )
    return Passage(
        "We also computed the posterior of a multinomial model in which all participants share "
        f"their parameters. The priors were {_priors_of_parameters(findings)}. "
        f"{_sampling(posterior)}"
    )


def _on_hierarchical_fit(findings: Findings, fit: Posterior) -> Passage:
    model = POPULATION_MODELS[fit.about["population"]]
    sentences = [
        f"We also fitted a hierarchical {model.text}, in which each of the "
        f"{fit.n_participants:,} participants has parameters of their own."
    ]
    if fit.about["population"] == "trait":
        sentences += [*_design(findings, fit), _priors_of_population(findings, fit)]
    checks = [f"{name} {_p_in_words(row['p'])}" for name, row in fit.about["check"].items()]
    sentences += [
        _sampling(fit),
        "Posterior predictive checks compared tallies of participants' responses with those of "
        f"simulated studies ({', '.join(checks)}).",
    ]
    return Passage(" ".join(sentences), model.cited)


def _p_in_words(p: float) -> str:
    written = p_value(p)
    return f"p {written}" if written.startswith("<") else f"p = {written}"


def _design(findings: Findings, fit: Posterior) -> list[str]:
    """What moves the parameters, if anything does."""
    predictors = []
    if fit.about["by"]:
        predictors.append(f"the groups of {' crossed with '.join(fit.about['by'])}")
    if findings.formula is not None:
        predictors.append(f"the formula “{findings.formula}”")
    if not predictors:
        return []
    sentences = [f"Each parameter's latent score depended on {listing(predictors, 'and on')}."]
    if "slope_spread" in fit.arrays["posterior"]:
        sentences.append("Each participant had their own slope for what varied within them.")
    if findings.formula is not None or len(fit.about["by"]) > 1:
        sentences.append(
            "Effects are changes in the parameters themselves, averaged over participants, with "
            "central 95% credible intervals."
        )
    return sentences


def _priors_of_population(findings: Findings, fit: Posterior) -> str:
    prior = fit.about["prior"]
    of_effects = ""
    if fit.about["contrasts"]:
        of_effects = f"Normal(0, {prior['effect']:g}) for effects of standardised predictors, "
    return (
        f"Priors for the centre of the population were {_priors_of_parameters(findings)}. On the "
        f"latent scale they were {of_effects}Gamma with shape {SPREAD_SHAPE} and mean "
        f"{prior['spread']:g} for standard deviations between participants, and "
        f"LKJ({prior['lkj']:g}) for correlations."
    )


def _priors_of_parameters(findings: Findings) -> str:
    theory = findings.theory
    if not isinstance(theory, Theory):
        return "uniform for each parameter over the range that the later ones leave it"
    names_by_prior: dict[str, list[str]] = {}
    for name, ends in theory.ranges.items():
        names_by_prior.setdefault(_prior_of_range(ends), []).append(name)
    return "; ".join(
        f"{prior} for {listing(names, 'and', most=len(names))}"
        for prior, names in names_by_prior.items()
    )


def _prior_of_range(ends: Range) -> str:
    """The prior that `ranges.within_range` gives a parameter."""
    finite = [end for end in ends if math.isfinite(end)]
    if not finite:
        return f"Normal(0, {OPEN_SCALE:g})"
    if len(finite) == 1:
        return f"LogNormal(0, {HALF_OPEN_SCALE:g}) in the distance from {finite[0]:g}"
    low, high = ends
    return f"Uniform({low:g}, {high:g})"


def _sampling(fit: Posterior) -> str:
    sizes = fit.arrays["posterior"].sizes
    library = "nutpie" if find_spec("nutpie") else "PyMC"
    diagnostics = fit.about["diagnostics"]
    return (
        f"We ran {sizes['chain']} chains of {library}'s No-U-Turn sampler for {sizes['draw']:,} "
        f"draws each (largest R-hat {diagnostics['r_hat']:.3f}, smallest bulk ESS "
        f"{diagnostics['ess']:,.0f}, {diagnostics['divergences']} divergences)."
    )


def _on_contrast(findings: Findings) -> Passage:
    text = (
        "Groups were compared in this model, with participants as the unit, by the differences "
        "between their population means. Intervals are central 95% credible intervals, with no "
        "correction for their number."
    )
    if findings.people_in_several_groups:
        text += " Participants in several groups were compared with themselves."
    if findings.is_phm:
        text += (
            " As a cross-check, we compared participants' raw response rates by t intervals "
            "(Welch's between participants, paired within them)."
        )
    return Passage(text)


def _on_bootstrap(study: Study) -> Passage:
    text = (
        f"Intervals for least squares come from {REPLICATES:,} Bayesian bootstrap replicates "
        f"over the {study.n_participants} participants (Rubin, 1981), widened by Student's t for "
        "the size of the sample."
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
