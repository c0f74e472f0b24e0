"""The numbers that lesson 11's argument rests on."""

import pytest

from rugbylab import mixed
from rugbylab.data import load, simulate_monitoring
from rugbylab.lessons.mixed import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("14 − 6 / 3 = 12", "Within 6, between 12"),
        ("shrinks to 4.29", "D 4.29 Name: mean"),
        ("Those are our variances", "Between and within: [12.0, 6.0]"),
        ("worth 40 independent", "ICC 0.61, so 500 rows are worth 40"),
        ("0.32 cm more jump", "distance 0.32 0.21 0.43"),
        ("differ by about 2.4 cm", "player (Intercept) 5.852 2.419"),
        ("slopes by 0.31 cm per km", "gap 0.09763 0.3125"),
        ("weeks by 1.3 cm", "week (Intercept) 1.569 1.253"),
        ("0.39 cm *lower*", "gap -0.39 -0.55 -0.23 -0.4"),
        ("0.98 cm *higher*", "usual 0.98 0.56 1.40 0.8"),
        ("near the number of players", "gap -0.3897 0.07603 26.17"),
        ("nearly half of the seasons", "with (1 | player): 19 of 40"),
        ("about two false alarms", "(1 | week): 2 of 40"),
        ("43 in each group", "Players in each group: 43"),
        ("pulls that in to −0.98", "5 -0.98"),
        ("Random slopes matter", "11 of 20 False alarms with (gap | player): 0 of 20"),
        ("D's is the smallest", "0.95 D 1 47.0 8.18 7.10 0.87"),
        ("The numbers are section 5's", "distance -0.39 -0.55 -0.23 0.98 0.31"),
        ("about 2 cm of jump", "jump 0.06 -1.23 1.35 1.0 2.03"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("11_mixed_models", prose, output)


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("about 13 m less, against the men's 88", "88.01 3.68"),
        ("an SD of 42 m", "player (Intercept) 1796 42.38"),
        ("from 1,562 to 22", "nothing -12 -18 -6 1562"),
        ("33 m lower to 7 m higher", "and teams too -13 -33 7 22"),
        ("the SD of matches is 0", "'match': 0.0"),
        ("finds seven differences", "nothing, 7 clear"),
        ("one is left", "players and matches, 1 clear: kicks_defused"),
        ("one is left", "teams and matches, 1 clear: kicks_defused"),
        ("0.18 fewer kicks", "kicks_defused -0.178"),
        ("about 0.27 a match", "offloads -0.208 -0.337 -0.079 -0.232 0.072 0.271"),
    ],
)
def test_the_case_study_agrees_with_its_output(pinned, prose, output):
    pinned("case_studies/world_cup", prose, output)


def readout(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.text


def test_only_the_test_on_rows_is_fooled_by_more_weeks():
    explorer = widgets.deal_the_bibs()
    assert explorer.text.count("(n = 25): 6%") == 2
    rows, means = readout(explorer, n_weeks=20).splitlines()
    assert "(n = 500): 62%" in rows and "(n = 25): 6%" in means


def test_the_best_share_to_keep_grows_with_the_tests():
    explorer = widgets.shrink_the_gaps()

    def misses(n_weeks):
        return {
            kept: float(readout(explorer, kept=kept, n_weeks=n_weeks).split()[-2])
            for kept in range(60, 101, 5)
        }

    one, ten = misses(1), misses(10)
    assert min(one, key=one.get) == 75 and (one[100], one[75]) == (2.24, 2.06)
    assert min(ten, key=ten.get) >= 90


def test_the_slope_turns_over_and_most_players_slope_down():
    explorer = widgets.slide_the_players_together()
    assert explorer.text == "All rows: +0.32 cm per km."
    assert readout(explorer, removed=100) == "All rows: −0.40 cm per km."
    own = {n: readout(explorer, player=n).split()[-4] for n in range(1, 26)}
    assert sum(slope.startswith("−") for slope in own.values()) == 22
    assert (own[5], own[15]) == ("−1.19", "+0.16")


def test_players_buy_more_power_than_tests():
    explorer = widgets.plan_a_trial()
    assert explorer.text.endswith("30%.")
    assert readout(explorer, n_players=24).endswith("55%.")
    assert readout(explorer, n_players=12, n_tests=40).endswith("32%.")


def centred(table):
    usual, gap = mixed.centre_within(table["distance"], table["player"])
    return table.assign(usual=usual, gap=gap)


def test_only_two_players_slopes_stand_out():
    model = mixed.MixedModel("jump ~ gap + usual + (gap | player) + (1 | week)")
    model.fit(centred(load("monitoring")))
    z = model.effects_["player"]["gap"] / model.effects_se_["player"]["gap"]
    assert set(z.index[z.abs() > 1.96].astype(int)) == {5, 13}


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("metres~(1|match)+position+(1|player)", "Right"),
        ("metres ~ position + (1 | player)", "share each match"),
        ("metres ~ position", "ordinary regression"),
        ("metres ~ position + player + match", "treated as numbers"),
        ("metres ~ position + (1 | player) + (1 | week)", "no column 'week'"),
    ],
)
def test_a_formula_is_judged_by_the_model_that_it_fits(formula, words):
    assert words in repr(exercises.formula.check(formula))


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ("venue + usual + gap + (1 | week) + (1 + gap | player)", "Right"),
        ("gap + usual + venue + (gap | player)", "Add (1 | week)"),
        ("gap + usual + venue + (1 | player) + (1 | week)", "his own slope"),
        ("gap + usual + (gap | player) + (1 | week)", "the venue too"),
    ],
)
def test_the_labs_model_is_told_what_it_lacks(terms, words):
    club = simulate_monitoring(18, 14, within=-0.6, home=1.0, random_state=5)
    model = mixed.MixedModel(f"jump ~ {terms}").fit(centred(club))
    assert words in repr(exercises.lab_3_fit.check(model))
