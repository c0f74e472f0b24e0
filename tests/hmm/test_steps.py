"""Each step against something independent: SciPy, every path, finite differences."""

import inspect
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.integrate import quad
from scipy.optimize import approx_fprime
from statsmodels.tsa.stattools import acf

from rugbylab import hmm
from rugbylab.hmm._intervals.hessian import gradient_and_hessian
from rugbylab.hmm.distributions import (
    Gamma,
    GammaWithZeros,
    Normal,
    VonMises,
    VonMisesWithMean,
)
from rugbylab.hmm.likelihood import expected_counts, gradient, log_likelihood
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Rows

quickly = settings(max_examples=25, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 10_000)


def test_densities_and_cdfs_match_scipy():
    x = np.array([0.01, 0.7, 3.0])
    cases = [
        (hmm.gamma_density(x, 2, 1), Gamma.of([2], [1]), stats.gamma(4, scale=0.5)),
        (hmm.normal_density(x, 2, 3), Normal.of([2], [3]), stats.norm(2, 3)),
        (hmm.vonmises_density(x, 6), VonMises.of(np.r_[6]), stats.vonmises(6)),
    ]
    for density, ours, theirs in cases:
        assert_allclose(density, theirs.pdf(x), rtol=1e-9)
        assert_allclose(ours.cdf(x)[:, 0], theirs.cdf(x), atol=1e-7)
    assert_allclose(
        hmm.vonmises_density(x, 900, 0.7), stats.vonmises(900, 0.7).pdf(x), atol=1e-9
    )


def test_the_von_mises_cdf_counts_from_minus_pi_whatever_the_mean():
    x = np.array([-np.pi, -2.0, 0.5, np.pi])
    areas = [quad(hmm.vonmises_density, -np.pi, end, (2, 2.5))[0] for end in x]
    assert_allclose(VonMisesWithMean([[np.log(2)], [2.5]]).cdf(x)[:, 0], areas)


def test_the_source_of_forward_is_the_recursion_and_its_help_is_the_call():
    assert "for t in range(n_rows)" in inspect.getsource(hmm.forward)
    arguments = inspect.signature(hmm.forward).parameters
    assert list(arguments) == ["densities", "transitions", "initial"]


def test_a_missing_value_has_density_1_and_an_impossible_one_0():
    assert hmm.gamma_density([np.nan, -1], [1, 2], 1).tolist() == [[1, 1], [0, 0]]


@quickly
@given(seeds, st.integers(1, 3), st.integers(1, 5))
def test_recursions_match_a_sum_over_every_path(seed, n_states, n_rows):
    rng = np.random.default_rng(seed)
    densities = rng.random((n_rows, n_states))
    G = rng.dirichlet(np.ones(n_states), (n_rows, n_states))
    initial, t = rng.dirichlet(np.ones(n_states)), np.arange(n_rows)
    paths = np.array(list(product(range(n_states), repeat=n_rows)))
    chances = (
        (initial @ G[0])[paths[:, 0]]
        * G[t[1:], paths[:, :-1], paths[:, 1:]].prod(axis=1)
        * densities[t, paths].prod(axis=1)
    )
    result = hmm.forward(densities, G, initial)
    assert result.log_likelihood == pytest.approx(np.log(chances.sum()))
    assert (hmm.viterbi(densities, G, initial) == paths[chances.argmax()]).all()
    marginals = np.tensordot(chances / chances.sum(), np.eye(n_states)[paths], axes=1)
    assert_allclose(hmm.smooth(densities, G, initial), marginals)


@quickly
@given(seeds, st.integers(1, 4))
def test_the_gradient_and_hessian_match_finite_differences(seed, n_states):
    rng = np.random.default_rng(seed)
    families = [Gamma, GammaWithZeros, VonMises, VonMisesWithMean, Normal]
    streams = {
        family.__name__: family(rng.normal(0, 0.5, (len(family.parameters), n_states)))
        for family in families
    }
    values = {
        name: np.where(rng.random(40) < 0.1, np.nan, s.sample(np.zeros(40, int), rng))
        for name, s in streams.items()
    }
    design = np.column_stack([np.ones(40), rng.integers(3, size=(40, 2))])
    rows = Rows(
        values,
        dict(zip(streams, families, strict=True)),
        design,
        np.arange(40) % 13 == 0,
    )
    beta = rng.normal(size=(3, n_states, n_states)) * (1 - np.eye(n_states))
    at = Parameters(streams, beta, rng.normal(size=n_states))
    numerical = approx_fprime(
        at.vector(), lambda v: log_likelihood(at.at(v), rows), 1e-7
    )
    slope, hessian = gradient_and_hessian(at, rows)
    assert_allclose(slope, numerical, atol=1e-4)
    numerical = approx_fprime(
        at.vector(), lambda v: gradient(at.at(v), expected_counts(at.at(v), rows)), 1e-7
    )
    assert_allclose(hessian, numerical, atol=1e-4)


@quickly
@given(seeds, st.integers(1, 6))
def test_the_stationary_distribution_is_where_the_chain_settles(seed, n_states):
    G = np.random.default_rng(seed).dirichlet(np.full(n_states, 2), n_states)
    assert_allclose(hmm.stationary_distribution(G), np.linalg.matrix_power(G, 500)[0])
    assert_allclose(hmm.transition_matrix(hmm.transition_logits(G)), G)


def test_simulated_states_have_the_right_shares_and_dwell_times():
    G = [[0.9, 0.1, 0.0], [0.1, 0.7, 0.2], [0.25, 0.25, 0.5]]
    path = hmm.simulate_states(G, 200_000)
    visits = np.bincount(path[np.diff(path, prepend=-1) != 0])
    assert_allclose(
        np.bincount(path) / len(path), hmm.stationary_distribution(G), atol=0.01
    )
    assert_allclose(np.bincount(path) / visits, hmm.dwell_times(G), rtol=0.03)


def test_autocorrelation_matches_statsmodels_and_never_joins_tracks():
    z = np.random.default_rng(0).normal(size=500).cumsum()
    theirs = acf(z, adjusted=True, nlags=5)[1:]
    assert_allclose(hmm.autocorrelation(z, n_lags=5)["r"], theirs)
    pairs = pd.DataFrame({"track": [1, 1, 2, 2, 3, 3, 4, 4]})
    assert hmm.autocorrelation([1, 1, -1, -1] * 2, pairs)["r"].to_dict() == {1: 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 1]], [[0.9, 0.2], [0.5, 0.5]]), "sum to 1"),
        (([[1, 1]], np.eye(3)), "shape"),
        (([[1, 1]], np.eye(2), [1]), "each of 2 states"),
        (([[-1, 1]], np.eye(2)), "not logs"),
        (([[1, 1], [0, 1]], np.eye(2), [1, 0]), "Row 1 is impossible"),
    ],
)
def test_the_recursions_refuse_bad_input(arguments, message):
    for step in (hmm.forward, hmm.smooth, hmm.viterbi):
        with pytest.raises(ValueError, match=message):
            step(*arguments)
