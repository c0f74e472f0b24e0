"""The numbers that lesson 09's argument rests on."""

import numpy as np
import pytest

from rugbylab import hmm
from rugbylab.data import load, simulate_drill_tracks, simulate_match_tracks
from rugbylab.lessons.profiles import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("0.20 / (0.20 + 0.30) = 0.40", "Stationary (slow, fast): [0.6 0.4]"),
        ("take all the weight", "heart_rate 0.0 1.0"),
        ("with p = 0.004", "1.0 0.004 True"),
        ("19 percentage points more running", "run 18.57 9.96 27.19"),
        ("the score (p = 0.017)", "0.017 True"),
        ("the clock (p = 0.114)", "0.114 False"),
        ("only 0.8 of the weight", "score_difference + elapsed 0.0 0.8"),
        ("0.283 / √2 = 0.2", "Share 0.4 with an SE of 0.2"),
        ("Hardly, as the paper", "Held at 110: [0.35, 0.16,"),
        ("Hardly, as the paper", "Held at 190: [0.35, 0.16,"),
        ("misses by 11.4 points", "1 of the drills: distance 11.4"),
        ("more than halve that", "3 of the drills: distance 5.3"),
        ("add almost nothing", "10 of the drills: distance 5.2"),
        ("30 of arm wrestle, 12 of Broncos", "'Broncos': 12.0, 'Arm wrestle': 30.0"),
        ("just as much sprinting", "in training: 6% State 4 of the match model"),
        ("State 4 fills 6% of both", "in matches: 6%"),
        ("5.1 m/s, against 6.7", "mean steps: [0.7, 1.2, 2.2, 3.5, 5.1]"),
        ("about five times", "5.9%, over 6 m/s 4.9% Matches: state 4 1.2%"),
        ("most intervals miss", "76 by second, 193 by player"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("09_load_profiles", prose, output)


def test_the_widgets_quick_fit_is_the_lessons_fit():
    default = hmm.HMM(5, covariates=["heart_rate"]).fit(load("squad_drills"))
    quick = widgets._model("squad_drills", "heart_rate")
    assert quick.log_likelihood_ == pytest.approx(default.log_likelihood_, abs=0.01)


def test_walking_gives_way_to_sprinting_as_heart_rate_rises():
    explorer = widgets.raise_the_heart_rate()
    assert "walk 59%" in explorer.text
    explorer.controls["rate"].value = 190
    assert "walk 12%, contact 19%, jog 13%, run 24%, sprint 32%" in explorer.text


def test_players_walk_most_when_late_and_behind():
    explorer, walking = widgets.play_the_match(), {}
    for lead, played in [(-24, 0), (-24, 100), (24, 100), (24, 0)]:
        explorer.controls["lead"].value = lead
        explorer.controls["played"].value = played
        walking[lead, played] = int(explorer.text.split("%")[0].removeprefix("Walk "))
    assert max(walking, key=walking.get) == (-24, 100)
    assert "guessing" in explorer.text


def test_the_player_and_the_match_each_double_the_walking():
    explorer = widgets.compare_players()
    assert "P01's minutes: walk 3.7" in explorer.text
    assert "P02's minutes: walk 7.5" in explorer.text
    explorer.controls["match"].value = "Match 2"
    assert "P01's minutes: walk 8.2" in explorer.text


def test_the_coachs_session_meets_the_challenge():
    explorer = widgets.design_a_session()
    for drill, minutes in zip(widgets.SESSION, [8, 12, 0, 0, 30], strict=True):
        explorer.controls[drill].value = minutes
    assert "= 5.3 percentage points" in explorer.text


def test_the_librarys_weights_pass_the_exercise():
    assert exercises.akaike.check(hmm.akaike_weights)
    assert not exercises.akaike.check(lambda aic: aic / aic.sum())


def test_the_heart_rate_curves_are_covered_beyond_the_slider():
    explorer = widgets.raise_the_heart_rate()
    curves = explorer.painter.figure.axes[0]
    x, y = curves.transData.transform((185, 0.25)).astype(int)
    assert (explorer.painter.paint()[-y, x] == 255).all()
    explorer.controls["rate"].value = 190
    assert (explorer.painter.paint()[-y, x] < 255).any()


def test_a_rounded_chance_is_right_and_the_odds_are_not():
    for chance in (0.05, 0.047, 0.0474, 0.05 / 1.05):
        assert exercises.speeding_up.check(chance)
    for odds in (np.exp(-3), 0.0498):
        assert "Those are the odds" in exercises.speeding_up.check(odds).message


@pytest.mark.parametrize(
    ("exponent", "words"),
    [
        (lambda aic: -aic / 2, "0 / 0 is NaN"),
        (lambda aic: (aic - aic.min()) / 2, "minus sign"),
        (lambda aic: -(aic - aic.max()) / 2, "from the lowest"),
    ],
)
def test_weights_that_fail_on_the_lessons_own_aics_fail_the_exercise(exponent, words):
    def attempt(aic):
        return np.exp(exponent(aic)) / np.exp(exponent(aic)).sum()

    verdict = exercises.akaike.check(attempt)
    assert not verdict and words in verdict.message


NAMES = ["walk", "contact", "jog", "run", "sprint"]


@pytest.fixture(scope="module")
def club():
    on_offer = ["Attack sequence", "Speed intervals", "Edge defence", "Kick pressure"]
    return (
        simulate_drill_tracks(5, on_offer, seconds=300, random_state=9),
        simulate_match_tracks(5, 3, seconds=400, random_state=9),
    )


@pytest.mark.parametrize(("covariates", "names"), [([], None), (["heart_rate"], NAMES)])
def test_either_model_passes_the_lab(club, covariates, names):
    model = hmm.HMM(5, covariates=covariates).fit(club[0])
    assert exercises.lab_1_fit.check(model)
    profiles = hmm.training_against_matches(model, *club, names=names)
    menu, target = profiles["share"].iloc[:-1], profiles["share"].iloc[-1]
    for given in (profiles, profiles["share"], target.round(2), target.sort_values()):
        assert exercises.lab_2_target.check(given)
    minutes = 40 * hmm.closest_mix(menu, target, most_drills=2)
    for given in (minutes, minutes[minutes > 0].round().to_dict()):
        assert exercises.lab_3_session.check(given)
    for given, words in [
        (minutes / 40, "Multiply"),
        (40 * hmm.closest_mix(menu, target), "only two"),
        (40 * hmm.closest_mix(profiles["share"], target, 2), "isn't a drill"),
    ]:
        assert words in exercises.lab_3_session.check(given).message
    gaps = hmm.mix_profile(menu, minutes) - target
    assert exercises.lab_4_missing.check(gaps.idxmin())
    assert 0.05 < -gaps.min() < 0.06


def test_the_lab_recognises_a_second_ruler(club):
    model = hmm.HMM(5).fit(club[1])
    assert "fitted to the matches" in exercises.lab_1_fit.check(model).message
    shares = model.predict(club[1]).value_counts(normalize=True)
    assert "two rulers" in exercises.lab_2_target.check(shares).message


def test_the_lab_recognises_the_lessons_matches(club):
    model = hmm.HMM(5, covariates=["heart_rate"]).fit(club[0])
    profiles = hmm.training_against_matches(model, club[0], load("squad_matches"))
    assert "lesson's matches" in exercises.lab_2_target.check(profiles).message
