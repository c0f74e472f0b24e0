"""From its own starting values, the model must match R's momentuHMM."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rugbylab.hmm import HMM

REFERENCE = Path(__file__).parents[1] / "reference" / "hmm"
EXPECTED = json.loads((REFERENCE / "expected.json").read_text())["models"]
ENDS = ["estimate", "lower", "upper"]
each_model = pytest.mark.parametrize("name", EXPECTED)


@cache
def fitted(name):
    angle = "vonmises_mean" if EXPECTED[name]["estimate_angle_mean"] else "vonmises"
    streams = {"step": "gamma", "angle": angle, "load": "gamma"}
    model = HMM(3, streams, ["heart_rate"] if name == "heart_rate" else [])
    return model.fit(pd.read_csv(REFERENCE / EXPECTED[name]["data"]))


def assert_same_intervals(ours, theirs):
    se = np.ravel(theirs["se"])
    assert_allclose(ours["se"], se, rtol=0.002)
    for end in ENDS:
        assert_allclose((ours[end] - np.ravel(theirs[end])) / se, 0, atol=0.005)


@each_model
def test_likelihood_and_aic(name):
    model, expected = fitted(name), EXPECTED[name]
    assert model.converged_
    assert model.log_likelihood_ == pytest.approx(expected["log_likelihood"], abs=1e-3)
    assert model.aic_ == pytest.approx(expected["aic"], abs=2e-3)
    assert model.n_parameters_ == expected["n_parameters"]
    assert_allclose(model.initial_, expected["delta"], atol=0.01)


@each_model
def test_state_parameters_and_their_intervals(name):
    ours, expected = fitted(name).intervals(by="rows"), EXPECTED[name]
    for stream in ["step", "angle", "load"]:
        for parameter, theirs in expected[stream].items():
            if not theirs.get("fixed"):
                assert_same_intervals(ours.loc[stream, parameter], theirs)


@each_model
def test_transition_coefficients_and_their_intervals(name):
    theirs = EXPECTED[name]["beta"]
    rows = [
        ("transition", row, move)
        for row in theirs["rows"]
        for move in theirs["columns"]
    ]
    assert_same_intervals(fitted(name).intervals().loc[rows], theirs)


def test_transition_matrices_and_stationary_distributions():
    model = fitted("heart_rate")
    for theirs in EXPECTED["heart_rate"]["transitions"]:
        at = {"heart_rate": theirs["heart_rate"]}
        matrix = np.array(theirs["transition_matrix"])
        assert_allclose(model.transition_matrix(at), matrix, atol=1e-4)
        assert_allclose(model.stationary(at), theirs["stationary"], atol=1e-4)
        assert_allclose(model.dwell_times(at), 1 / (1 - matrix.diagonal()), rtol=1e-3)
        curve = model.stationary_curve("heart_rate", [at["heart_rate"]])
        assert_allclose(curve["probability"], theirs["stationary"], atol=1e-4)


def test_another_level_uses_its_own_normal_quantile():
    found = fitted("null").intervals("rows", level=0.99)
    assert_allclose(found["upper"] - found["estimate"], 2.575829 * found["se"], 1e-6)


def test_decoded_states_and_residuals():
    data, theirs = (pd.read_csv(REFERENCE / f) for f in ["data.csv", "decoded.csv"])
    model = fitted("heart_rate")
    assert (model.predict(data) == theirs["viterbi"]).all()
    assert_allclose(model.predict_proba(data), theirs[["p0", "p1", "p2"]], atol=2e-4)
    assert_allclose(model.residuals(data)["step"], theirs["step_residual"], atol=2e-4)


def test_their_own_estimates_give_their_likelihood_to_rounding_error():
    theirs = EXPECTED["heart_rate"]
    states = {
        stream: {k: v["estimate"] for k, v in theirs[stream].items() if "se" in v}
        for stream in ["step", "angle", "load"]
    }
    effect = np.zeros((3, 3))
    effect[~np.eye(3, dtype=bool)] = theirs["beta"]["estimate"][1]
    at_zero = theirs["transitions"][1]["transition_matrix"]
    model = HMM.from_parameters(
        states, at_zero, theirs["delta"], effects={"heart_rate": effect}
    )
    ours = model.score(pd.read_csv(REFERENCE / "data.csv"))
    assert ours == pytest.approx(theirs["log_likelihood"], abs=1e-7)
