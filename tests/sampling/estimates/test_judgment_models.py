from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import boundedmind as bm
from boundedmind.sampling.estimates import accounts, responses, simulation
from boundedmind.sampling.estimates.beliefs import p_both
from boundedmind.sampling.estimates.fitting.distributions import binomial
from boundedmind.sampling.estimates.fitting.least_squares import fit_means
from boundedmind.sampling.estimates.fitting.result import fit_estimates
from boundedmind.sampling.estimates.identities import IDENTITIES, identities
from boundedmind.sampling.estimates.questions import about_a_pair, overlap, read_question

ONE_PAIR = [("hot", "very dry")]
DAYS = list(product([True, False], repeat=2))


def by_counting(question, days):
    """A question's answer, from rows of whether it was hot and whether it was very dry."""
    truths = [days[:, ONE_PAIR[0].index(event)] == holds for event, holds in question.terms]
    if question.form == "given":
        return truths[0][truths[1]].mean()
    return (np.any if question.form == "or" else np.all)(truths, axis=0).mean()


def hits_and_condition(question):
    """Which of the four kinds of day are hits, and which count at all."""
    truths = [np.array(DAYS)[:, ONE_PAIR[0].index(e)] == holds for e, holds in question.terms]
    hits = (np.any if question.form == "or" else np.all)(truths, axis=0)
    return hits, truths[-1] | (question.form != "given")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Cold AND not  rainy", "cold and not rainy"),
        ("P(cold & ¬rainy)", "cold and not rainy"),
        ("not_warm_given_snowy", "not warm given snowy"),
        ("heavy rain or not sandy?", "heavy rain or not sandy"),
        ("notable", "notable"),
    ],
)
def test_questions_are_read_as_meant(text, meant):
    assert str(read_question(text)) == meant


@pytest.mark.parametrize(
    "text", ["a and b or c", "a and", "not", "a given not a", "not (a and b)", "neither a nor b"]
)
def test_unclear_questions_are_refused(text):
    with pytest.raises(bm.InputError, match="Write a question"):
        read_question(text)


def test_overlap_is_the_correlation_of_counts_from_shared_samples():
    rng = np.random.default_rng(0)
    questions = about_a_pair(*ONE_PAIR[0])
    samples = rng.random((2000, 200, 2)) < 0.5
    answers = [[by_counting(question, days) for question in questions] for days in samples]
    assert np.corrcoef(np.transpose(answers)) == pytest.approx(overlap(questions), abs=0.08)


def test_a_joint_probability_has_the_odds_ratio_that_made_it():
    rng = np.random.default_rng(0)
    a, b = rng.uniform(0.02, 0.98, (2, 200))
    ratio = np.exp(rng.normal(0, 2, 200))
    both = p_both(a, b, ratio)
    assert both * (1 - a - b + both) / ((a - both) * (b - both)) == pytest.approx(ratio)


def test_the_noisy_conditional_is_what_misread_samples_give():
    rng = np.random.default_rng(0)
    days = np.array(DAYS)[rng.choice(4, 400_000, p=[0.1, 0.3, 0.15, 0.45])]
    misread = days ^ (rng.random(days.shape) < 0.2)
    counted = misread[misread[:, 1], 0].mean()
    assert accounts.noisy_conditional(0.4, 0.25, 0.1, d=0.2) == pytest.approx(counted, abs=0.005)


def test_the_samplers_mean_is_that_of_its_posterior_means():
    hits = np.arange(6)
    means = stats.beta(hits + 0.7, 5 - hits + 0.7).mean()
    assert accounts.sampler_estimate(hits, 5, 0.7) == pytest.approx(means)
    expected = stats.binom.pmf(hits, 5, 0.2) @ means
    assert accounts.mean_judgment(0.2, accounts.sampler_d(5, 0.7)) == pytest.approx(expected)


def test_binomial_chances_are_scipys():
    n, chance = np.array([1, 4, 100]), np.array([1 - 1e-8, 0.01, 0.8])
    expected = stats.binom.pmf(np.arange(101), n[:, None], chance[:, None])
    assert binomial(n, chance) == pytest.approx(expected)


@pytest.mark.parametrize("judgment", [0.0, 47.3, 98.0])
def test_reports_have_the_chances_that_the_likelihood_gives_them(judgment):
    rounding, blur = np.array([[0.2, 0.3, 0.5]]), np.array(7.0)
    whole = responses.blurred(np.array(judgment), blur)
    [chances] = whole @ responses.typed(rounding)
    drawn = responses.report(np.full(200_000, judgment), blur, rounding, np.random.default_rng(0))
    assert chances.sum() == pytest.approx(1)
    assert np.bincount(drawn.astype(int), minlength=101) / len(drawn) == pytest.approx(
        chances, abs=0.004
    )
    one_by_one = responses.chance_typed(responses.SCALE, whole, rounding)
    assert one_by_one == pytest.approx(chances)


def test_rounding_is_recovered():
    rng = np.random.default_rng(0)
    shares = np.array([[0.2, 0.3, 0.5]])
    drawn = responses.report(rng.uniform(20, 80, 50_000), np.array(5.0), shares, rng)
    counts = np.bincount(drawn.astype(int), minlength=101)
    assert responses.rounding_shares(counts[None]) == pytest.approx(shares, abs=0.02)


def test_someone_who_counts_real_days_obeys_every_identity():
    days = np.array(DAYS)[np.random.default_rng(0).choice(4, 50, p=[0.1, 0.3, 0.15, 0.45])]
    rows = [("p", str(q), 100 * by_counting(q, days)) for q in about_a_pair(*ONE_PAIR[0])]
    trials = pd.DataFrame(rows, columns=["person", "question", "estimate"])
    found = identities(bm.Estimates.from_trials("counted", trials))
    assert list(found.index) == list(IDENTITIES)
    assert found["mean"].tolist() == pytest.approx([0] * len(IDENTITIES), abs=1e-9)


def test_least_squares_finds_what_scipy_finds():
    rng = np.random.default_rng(0)
    design = simulation.design(1, rng, ONE_PAIR)
    study = simulation.simulate(design, simulation.samplers(design, rng, 5, 2, 1.0, 5.0), rng)
    questions = [study.wordings[text] for text in study.trials.question]
    is_compound = np.array([question.is_compound for question in questions])
    hit, counts = np.transpose([hits_and_condition(question) for question in questions], (1, 0, 2))

    def errors(x):
        cells, d, share = x[:4], x[4], x[5]
        pull = np.where(is_compound, d + share * (0.5 - d), d)
        return (
            100 * ((1 - 2 * pull) * (hit @ cells) / (counts @ cells) + pull) - study.trials.estimate
        )

    theirs = optimize.least_squares(errors, [0.25] * 6, bounds=(1e-9, [1, 1, 1, 1, 0.5, 1]))
    ours = fit_means(study.answers, "bayesian_sampler").mean(study.answers)
    assert ours - study.trials.estimate.to_numpy() == pytest.approx(theirs.fun, abs=0.3)


def test_an_answers_probability_is_its_frequency_in_simulation():
    rng = np.random.default_rng(0)
    every_answer = pd.DataFrame({"person": "p", "question": "a or not b", "estimate": range(101)})
    study = bm.Estimates.from_trials("each", every_answer)
    many = bm.Estimates.from_trials("many", every_answer.iloc[[0] * 50_000].assign(block=1))
    for people in (
        simulation.samplers(study, rng, n=6, n_compound=3, beta=0.5, blur=4.0),
        simulation.noisy_counters(study, rng, n=4, d=0.1, d_compound=0.2, blur=4.0),
    ):
        drawn = simulation.simulate(many, people, rng).answers.histograms()[0]
        assert people.chance(study.answers) == pytest.approx(drawn / drawn.sum(), abs=0.006)


def test_the_sampler_is_recovered():
    rng = np.random.default_rng(1)
    design = simulation.design(6, rng)
    people = simulation.samplers(design, rng, n=4, n_compound=2, beta=0.6, blur=3.0)
    fitted = fit_estimates(simulation.simulate(design, people, rng))
    assert (fitted.parameters.n, fitted.parameters.n_compound) == (4, 2)
    assert fitted.parameters.beta == pytest.approx(0.6, abs=0.1)
    assert fitted.parameters.blur == pytest.approx(3, abs=1)
    true_beliefs = stats.logistic.cdf(people.parameters[:, :6])
    assert abs(fitted.beliefs().to_numpy() - true_beliefs).mean() < 0.05


def test_the_noise_account_is_recovered():
    rng = np.random.default_rng(1)
    design = simulation.design(6, rng)
    people = simulation.noisy_counters(design, rng, n=6, d=0.1, d_compound=0.25, blur=2.0)
    found = fit_estimates(simulation.simulate(design, people, rng), "noise").parameters
    assert found.n == 6
    assert [found.d, found.d_compound] == pytest.approx([0.1, 0.25], abs=0.05)
