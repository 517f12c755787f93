import numpy as np
import pytest
from scipy.special import log_softmax

from boundedmind.syllogisms.prediction import laplace_em


@pytest.fixture
def problem(rng):
    """Counts of 2 people × 3 syllogisms × 4 answers, and a design with 2 features."""
    return rng.integers(1, 6, (2, 3, 4)), rng.normal(size=(3, 4, 2))


def slope_and_curvature(function, x, h=1e-3):
    """The gradient and minus the Hessian, by central differences."""
    steps = h * np.eye(len(x))

    def slope(at):
        return np.array([function(at + step) - function(at - step) for step in steps]) / (2 * h)

    hessian = np.array([slope(x + step) - slope(x - step) for step in steps]) / (2 * h)
    return slope(x), -hessian


def test_the_personal_step_is_newtons_with_laplaces_covariance(problem, rng):
    counts, design = problem
    common = rng.normal(0, 0.2, (3, 4))
    strengths = rng.normal(0, 0.2, (2, 2))
    covariance = np.array([[0.5, 0.2], [0.2, 0.8]])
    chances = laplace_em.answer_probabilities(common, design, strengths)
    steps, covariances = laplace_em.personal_step(counts, chances, design, strengths, covariance)

    def log_posterior(own):
        log_likelihood = (counts[1] * log_softmax(common + design @ own, axis=-1)).sum()
        return log_likelihood - own @ np.linalg.solve(covariance, own) / 2

    slope, curvature = slope_and_curvature(log_posterior, strengths[1])
    assert steps[1] == pytest.approx(np.linalg.solve(curvature, slope), abs=1e-5)
    assert covariances[1] == pytest.approx(np.linalg.inv(curvature), abs=1e-5)


def test_the_common_step_is_newtons(problem, rng):
    counts, design = problem
    common = rng.normal(0, 0.2, (3, 4))
    strengths = rng.normal(0, 0.2, (2, 2))
    personal = np.array([design @ own for own in strengths])
    precision = 2 * np.eye(12) + 0.1

    def log_posterior(flat):
        log_likelihood = (counts * log_softmax(flat.reshape(3, 4) + personal, axis=-1)).sum()
        return log_likelihood - flat @ precision @ flat / 2

    slope, curvature = slope_and_curvature(log_posterior, common.ravel())
    chances = laplace_em.answer_probabilities(common, design, strengths)
    step = laplace_em.common_step(counts, chances, common, precision)
    assert step.ravel() == pytest.approx(np.linalg.solve(curvature, slope), abs=1e-5)


def test_a_step_that_would_overshoot_is_cut_short():
    counts = np.array([[[100, 0]]])
    chances = np.array([[[0.01, 0.99]]])
    common = laplace_em.common_step(counts, chances, np.zeros((1, 2)), np.eye(2))
    assert common.ravel() == pytest.approx([2, -2])
    design = np.array([[[1.0], [0.0]]])
    personal, _ = laplace_em.personal_step(counts, chances, design, np.zeros((1, 1)), np.eye(1))
    assert personal.item() == pytest.approx(1.5)


def test_the_covariance_counts_real_and_imagined_people():
    strengths = np.array([[1.0, 2.0], [-1.0, -2.0]])
    uncertainty = np.array([0.5 * np.eye(2)] * 2)
    shrinkage = laplace_em.Shrinkage(
        np.eye(1), variance=1.0, people_for_variances=4, people_for_correlations=6
    )
    # The real people's scatter is [[3, 4], [4, 9]], so the imagined ones' variances are 7/6, 13/6.
    expected = np.array([[3 + 7, 4], [4, 9 + 13]]) / 8
    found = laplace_em.population_covariance(strengths, uncertainty, shrinkage)
    assert found == pytest.approx(expected)


def test_a_simulated_population_is_recovered(rng):
    design = rng.normal(size=(6, 3, 2))
    common = rng.normal(size=(6, 3))
    common -= common.mean(axis=1, keepdims=True)
    strengths = rng.multivariate_normal([0, 0], [[1.0, 0.4], [0.4, 0.5]], size=300)
    strengths -= strengths.mean(axis=0)
    chances = np.exp([log_softmax(common + design @ own, axis=-1) for own in strengths])
    shrinkage = laplace_em.Shrinkage(0.1 * np.eye(18), 0.5, 3, 3)

    found = laplace_em.fit_population(rng.multinomial(20, chances), design, shrinkage, rounds=8)
    assert found.covariance == pytest.approx(np.cov(strengths.T), abs=0.08)
    centred = found.common - found.common.mean(axis=1, keepdims=True)
    assert centred == pytest.approx(common, abs=0.15)
