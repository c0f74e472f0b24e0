"""The numbers that lesson 08's argument rests on."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from rugbylab.hmm import HMM, forward
from rugbylab.lessons.hmm import exercises, lab, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("Three times the unit", "transition_game 1 3 0.07 0.04 True"),
        ("about nine times as typical", "4 m 0.03 0.26 2 m 0.26 0.13 5 m 0.01 0.17"),
        ("0.189 | (0.625, 0.375)", "Evidence 0.1891, so (slow, fast) = [0.625 0.375]"),
        ("0.062 | (0.109, 0.891)", "After the last step: [0.109 0.891]"),
        ("= 0.00070", "fast 0.00070"),
        ("best path is fast, fast, fast", "Viterbi path: [1 1 1]"),
        ("with the load of a run", "1 1.2 0.72 0.31 0.34 0.16"),
        ("found what was planted", "Right in 98% of seconds"),
        ("holds its planted value", "3 4.0 3.8 4.3 3.9 4 6.7 6.3 7.2 6.6"),
        ("A walk lasts about 11 s", "[11.0, 7.0, 5.0, 5.0, 5.0]"),
        ("two of them are sprints", "0 0.86 0.13 1 2.2 0.17 2 4 0.36 3 6.4 0.69 4 7.1"),
        ("It converged, gave no warning", "Converged: True, yet lower by about 4,300"),
        ("What is the sixth state for", "[8757, 6647, 3431, 15] AIC chooses 6"),
        ("does nothing for new players", ", 0] Held-out players choose 5 states"),
        ("P03 and P05 do mostly", "4 0.02 0.02 0.06 0.02 0.03 0.01 5 0.05 0.05 0.02"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("08_hidden_markov_models", prose, output)


def move(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.text


def test_a_threshold_calls_most_contact_rest():
    assert "86% of contact as rest" in widgets.set_a_threshold().text


def test_the_suggested_states_beat_the_challenge():
    slow, fast = {"slow_mean": 0.9, "slow_sd": 0.7}, {"fast_mean": 5.7, "fast_sd": 1.7}
    text = move(widgets.shape_the_states(), **slow, **fast, share=0.4)
    assert -2360 < -int(text[-6:-1].replace(",", "")) < -2340


def test_tripling_both_switches_keeps_the_long_run_share():
    text = move(widgets.edit_the_matrix(), start=0.3, stop=0.9)
    assert "= 1.1 s" in text and "(0.30 + 0.90) = 0.25" in text


def test_the_same_step_is_read_in_two_ways():
    explorer = widgets.step_through_forward()
    assert "(0.109, 0.891). Log-likelihood so far = −6.88" in explorer.text
    assert "(0.137, 0.863)" in move(explorer, second=5)
    assert "(0.766, 0.234)" in move(explorer, second=8)


def test_the_true_memory_decodes_best():
    explorer = widgets.decode_a_track()
    for stay, right in [(0.5, "86%"), (0.9, "95%"), (0.9999, "88%")]:
        assert f"{right} are right" in move(explorer, stay=stay)


def test_staying_fast_beats_all_seven_other_paths():
    densities = [[0.03, 0.26], [0.26, 0.13], [0.01, 0.17]]
    scores = {
        (a, b, c): np.prod(
            [row[s] for row, s in zip(densities, (a, b, c), strict=True)]
        )
        * ([0.75, 0.25][a] * widgets.M[a, b] * widgets.M[b, c])
        for a, b, c in product([0, 1], repeat=3)
    }
    assert max(scores, key=scores.get) == (1, 1, 1)
    assert exercises.path_score.check(scores[1, 0, 1])
    assert round(scores[1, 1, 1] / scores[1, 0, 1]) == 8
    assert round(np.log(sum(scores.values())), 2) == -6.88


def test_the_library_crosses_a_missing_second_as_the_exercise_does():
    def library(before, G, density):
        return forward([np.ones(3), density], G, before).filtered[-1]

    assert exercises.forward_step.check(library)


def test_a_transposed_prediction_is_recognised():
    def attempt(before, G, density):
        return (G @ before) * density / ((G @ before) @ density)

    assert "order matters" in exercises.forward_step.check(attempt).message


def test_the_threshold_widget_keeps_the_truth_back_until_it_is_asked():
    explorer = widgets.set_a_threshold()
    cloud = explorer.painter.figure.axes[0]
    for reveal, n_colours in [(False, 1), (True, 3)]:
        move(explorer, reveal=reveal)
        assert len({dots.get_color() for dots in cloud.lines[:3]}) == n_colours
        assert cloud.get_legend().get_visible() == reveal


def test_the_lessons_own_arrays_get_a_hint_with_no_word_from_numpy():
    def keeps_the_lessons_p(before, M, density):
        return np.array([0.75, 0.25]) @ M @ M * density

    def copies_the_loop(before, M, density):
        p = (p @ M) * density  # noqa: F821
        return p

    for attempt in (keeps_the_lessons_p, copies_the_loop):
        message = exercises.forward_step.check(attempt).message
        assert message.startswith("Start from before") and "Error" not in message


@pytest.fixture(scope="module")
def forwards():
    return lab.simulate_forwards()


@pytest.mark.parametrize(
    "settings",
    [{}, {"random_state": 3}, {"streams": {"step": "gamma", "load": "gamma"}}],
)
def test_any_sound_fit_passes_the_lab_and_finds_what_was_planted(forwards, settings):
    model = HMM(4, **settings).fit(forwards)
    states, players = model.predict(forwards), forwards["player"]
    assert exercises.lab_1_fit.check(model)
    planted = lab.STATES["step"]["mean"]
    assert np.allclose(model.states_["step", "mean"], planted, atol=0.1)
    table = pd.crosstab(players, states, normalize="index")
    expected = model.predict_proba(forwards)[0].groupby(players).mean()
    for shares in (table, table[0].round(2), table[0].sort_values(), expected):
        assert exercises.lab_3_shares.check(shares)
    found = (states[forwards["activity"] == "contact"] == 0).mean()
    assert exercises.lab_4_found.check(found)


def test_the_labs_usual_slips_are_recognised(forwards):
    model = HMM(4).fit(forwards)
    states, truth = model.predict(forwards), forwards["activity"]
    counts = pd.crosstab(forwards["player"], states)
    for exercise, attempt, words in [
        (exercises.lab_1_fit, HMM(4), "hasn't seen"),
        (exercises.lab_1_fit, HMM(2).fit(forwards), "n_states to 4"),
        (exercises.lab_1_fit, HMM(2).fit(forwards[:900]), "other rows"),
        (exercises.lab_3_shares, counts, "seconds"),
        (exercises.lab_3_shares, counts[1] / 900, "walking here"),
        (exercises.lab_3_shares, counts / counts.sum(), "all the contact"),
        (exercises.lab_4_found, (lab.ACTIVITIES[states] == truth).mean(), "only"),
        (exercises.lab_4_found, (truth[states == 0] == "contact").mean(), "round"),
    ]:
        verdict = exercise.check(attempt)
        assert not verdict and words in verdict.message


def test_the_next_second_can_be_found_by_copying_the_lessons_cell():
    dx, dy = np.diff([0, 3, 3, 8]), np.diff([0, 4, 6, 6])
    step, turn = np.hypot(dx, dy), np.diff(np.arctan2(dy, dx))
    assert exercises.step_and_turn.check([step, np.degrees(turn)])
    assert "in degrees this time" in exercises.step_and_turn.check([step, turn]).message
