"""The code that the lessons show is the code that runs."""

import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rugbylab import epv
from rugbylab.epv import estimator, merging, returns, scouting, steps, styles


def spy_on(module, name):
    assert getattr(module, name) is getattr(steps, name)
    return patch.object(module, name, wraps=getattr(steps, name))


@pytest.mark.parametrize("step", ["discounted_returns", "zone_values", "match_epv"])
def test_fit_calls_the_step(few, step):
    with spy_on(returns if step == "discounted_returns" else estimator, step) as spy:
        epv.EPV().fit(few)
    spy.assert_called_once()


@pytest.mark.parametrize(
    ("module", "step", "analysis"),
    [
        (scouting, "reward_distribution", epv.reproducibility),
        (scouting, "kl_divergence", epv.reproducibility),
        (scouting, "additive_smoothing", epv.reproducibility),
        (steps, "kl_terms", epv.reproducibility),
        (steps, "smooth", epv.reproducibility),
        (styles, "reward_distribution", epv.team_styles),
        (styles, "z_scores", epv.team_styles),
    ],
)
def test_scouting_and_styles_call_the_step(nineteen, module, step, analysis):
    with spy_on(module, step) as spy:
        analysis(nineteen.match_epv_, 3)
    spy.assert_called()


def test_merging_calls_the_minimal_effects_test(season):
    with spy_on(merging, "minimal_effects_p") as spy:
        epv.ZoneMerger(season[season["match"] <= 24], protocol="paper").merge()
    assert spy.call_count == 14


def test_a_stack_gives_what_its_cases_give_one_by_one():
    first, second = np.random.default_rng(0).poisson(1.5, (2, 40, 2, 5))
    P, Q = epv.reward_distribution(first), epv.reward_distribution(second)
    assert np.array_equal(P, [epv.reward_distribution(case) for case in first])
    expected = stats.entropy(first.sum(axis=1), second.sum(axis=1), axis=1)
    assert np.isinf(expected).any()
    assert epv.kl_divergence(P, Q) == pytest.approx(expected)
    each = [epv.kl_divergence(p, q, 0.1) for p, q in zip(P, Q, strict=True)]
    assert epv.kl_divergence(P, Q, 0.1) == pytest.approx(each)


@pytest.mark.parametrize(
    ("p", "message"),
    [
        (np.array([[1, 0], [1, 1]]), "adds up to 2"),
        (np.array([[1, 0], [2, -1]]), "negative or empty entry for '1'"),
        (np.array([[1, 0]]), "p has 1, q has 2"),
        (pd.DataFrame(np.eye(2)), "one list"),
    ],
)
def test_a_bad_stack_is_refused(p, message):
    with pytest.raises(ValueError, match=message):
        epv.kl_divergence(p, np.eye(2))


def test_a_stack_with_a_scoreless_case_is_refused():
    with pytest.raises(ValueError, match="Nothing was scored"):
        epv.reward_distribution(np.array([[[1, 2]], [[0, 0]]]))


def test_matches_are_pooled_by_their_zones_names():
    matches = [pd.Series({"left": 1, "right": 4}), pd.Series({"right": 2, "left": 1})]
    assert epv.reward_distribution(matches).to_dict() == {"left": 0.25, "right": 0.75}


def test_importing_epv_loads_neither_the_downloader_nor_the_readers():
    code = "import sys, rugbylab.epv; print(*sys.modules)"
    loaded = set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )
    assert "rugbylab.epv.steps" in loaded
    assert not loaded & {"pooch", "python_calamine", "openpyxl", "rugbylab.data.files"}
