"""The numbers that lesson 04 and the URC case study rest on."""

import pandas as pd
import pytest

from rugbylab.classification import (
    Forest,
    clopper_pearson,
    mcnemar,
    sign_flip_test,
    to_relative,
)
from rugbylab.lessons.forest import exercises, lab, printed, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("0.32 = 0.229", "Our seven rows: before 0.490, after 0.229"),
        ("close to our own forest's", "Out-of-bag accuracy: 86%"),
        ("season 2 is only a little lower", "Out of bag: 85% Season 2: 81%"),
        ("(22 − 5)² / (22 + 5) = 10.70", "False 15 5 True 22 64"),
        ("The second p-value is larger", "p = 0.001 Sign-flip, by match: p = 0.004"),
        ("More trees give more", "3.9, and 1 above 2 500 trees: largest z 5.1, and 5"),
        ("More trees give more", "5000 trees: largest z 13.4, and 7"),
        ("kicks and metres stand", "[] Our league: ['metres_made', 'kicks_from_hand']"),
        ("3.0 more times (95% interval 1.9 to 4.1)", "kicks_from_hand 3.0 1.9 4.1"),
        ("manage about two in three", "isolated full 69 106 0.65"),
        ("So p = 2/8 = 0.25", "Sign-flip: 0.25 McNemar: 0.025"),
        ("All four were planted", "metres_made, turnovers_conceded, scrum_penalties"),
        ("too few to be sure", "relative - isolated, reduced 0.160 0.032 0.097"),
        ("claims to beat a coin", "Out of bag 60%, new matches 49%"),
        ("Accuracy goes up", "With tries: 91%, and the top indicator is tries"),
        ("kicks comes top", "74%, and the top indicator is kicks_from_hand"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("04_random_forest", prose, output)


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("full relative model (82%)", "relative full 83 82"),
        ("fall to 75% and 73%", "relative full 91 75 83 70 95 80 reduced 90 73"),
        ("won 66% of the exam's", "Always naming the home side: 66%"),
        ("from about 0 to 17", "relative full 0.084 0.056 0.226 0.001 0.167"),
        ("leads by 4 or 5", "full 0.037 0.186 0.487 -0.013 0.087"),
        ("stop at 9 and 12 points", "reduced 0.054 0.122 0.487 -0.010 0.118"),
        ("1.3 more clean breaks", "clean_breaks 1.345"),
        ("3.1 more kicks", "kicks_from_hand 3.063"),
        ("two fewer turnovers", "turnovers_conceded -1.875"),
        ("Three of ours", "16.00 4.00 relative - isolated, reduced 16.40 4.67"),
        ("both of our 4.00s", "24.60 2.28 relative - isolated, reduced 10.62 4.00"),
        ("Three indicators do", "Kept, relative: clean_breaks, kicks_from_hand, home"),
        ("Breaks and kicks stand", "{'clean_breaks': 0.002, 'kicks_from_hand': 0.002,"),
        ("Metres doesn't", "'metres_made': 1.0, 'home': 1.0}"),
        ("only 61% of those", "1 to 7 134 0.61 8 to 14 50 0.72 15 or more 114 0.92"),
        ("reaches 77%", "isolated: 71% out of bag, within 2023-24 relative: 77%"),
    ],
)
def test_the_case_study_agrees_with_its_output(pinned, prose, output):
    pinned("case_studies/urc", prose, output)


def test_the_papers_eight_intervals_are_clopper_pearson():
    for row in printed.ACCURACY.itertuples():
        shares = [row.correct / row.rows, *clopper_pearson(row.correct, row.rows)]
        assert [round(100 * share) for share in shares] == list(row[3:])


def test_the_papers_mcnemar_values_need_a_continuity_correction():
    gap = 159 - 122  # the same as 163 − 126. B + C is then odd too
    totals = range(gap, 193, 2)
    for value in printed.MCNEMAR["chi_squared"].iloc[:2]:
        assert not any(abs(gap**2 / n - value) < 0.01 for n in totals)
        assert any(abs((gap - 1) ** 2 / n - value) < 0.01 for n in totals)


def test_three_matches_by_hand():
    first, second = [1] * 6, [0] * 5 + [1]
    assert sign_flip_test(first, second, [1, 1, 2, 2, 3, 3]) == 0.25
    assert round(mcnemar(first, second).p_value, 3) == 0.025


def test_the_best_cut_for_kicks():
    explorer = widgets.move_a_split()
    explorer.controls["cut"].value = -0.5
    assert explorer.text.endswith("= 0.347")


def test_a_deep_tree_overfits_and_a_large_forest_does_not():
    tree, forest = widgets.grow_a_tree(), widgets.add_trees()
    tree.controls["depth"].value = 10
    assert "99% of season 1, and in 77% of season 2" in tree.text
    for count, accuracy in [(1, "59%"), (100, "82%"), (500, "86%")]:
        forest.controls["count"].value = count
        assert forest.text.endswith(accuracy)


def test_shuffling_kicks_hurts_far_more_than_shuffling_offloads():
    explorer, lost = widgets.shuffle_a_column(), {}
    assert explorer.controls["name"].value not in ("kicks_from_hand", "offloads")
    for name in ("kicks_from_hand", "offloads"):
        explorer.controls["name"].value = name
        lost[name] = float(explorer.text.split()[-3].replace("−", "-"))
    assert lost["kicks_from_hand"] > 10 and abs(lost["offloads"]) < 4


def test_partial_dependence_on_kicks_is_nearly_a_step():
    explorer, votes = widgets.set_the_kicks(), {}
    for kicks in (-20, -10, -2, 2, 10, 20):
        explorer.controls["kicks"].value = kicks
        votes[kicks] = int(explorer.text.split()[-1].rstrip("%"))
    assert abs(votes[-20] - votes[-10]) <= 2 and abs(votes[20] - votes[10]) <= 2
    assert votes[2] - votes[-2] > (votes[20] - votes[-20]) / 2


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda one, other: ((one & ~other) - (other & ~one)) ** 2, ".sum()"),
        (lambda one, other: (one and not other).sum(), "in place of 'and'"),
    ],
)
def test_mcnemars_usual_errors_get_a_hint_with_no_word_from_numpy(attempt, words):
    message = exercises.mcnemar.check(attempt).message
    assert words in message and "Error" not in message and "xor" not in message


def test_mcnemar_can_be_answered_by_copying_the_crosstab():
    def attempt(one, other):
        table = pd.crosstab(one.rename("one"), other.rename("other"))
        b, c = table.loc[True, False], table.loc[False, True]
        return (b - c) ** 2 / (b + c)

    assert exercises.mcnemar.check(attempt)


OWN = lab.simulate_second_division()
BOTH = to_relative(OWN)
LEARN, EXAM = (season for _, season in BOTH.groupby("season"))
SEVEN = list(lab.MEANS)


def passing(forest):
    return forest.importance_.query("p_adjusted <= 0.05")


@pytest.mark.parametrize(("n_trees", "seed"), [(100, 1), (200, 2), (500, 3)])
def test_any_sound_forest_passes_the_lab(n_trees, seed):
    X = LEARN[SEVEN]
    assert exercises.lab_1_table.check(X)
    forest = Forest(n_trees, n_permutations=39, random_state=seed)
    forest.fit(X, LEARN["result"], LEARN["match"], LEARN["team"])
    assert exercises.lab_2_forest.check(forest)
    assert exercises.lab_3_exam.check(forest.score(EXAM[SEVEN], EXAM["result"]))
    for names in (passing(forest), passing(forest).index, list(passing(forest).index)):
        assert exercises.lab_4_indicators.check(names)


def test_the_labs_usual_slips_are_recognised():
    X, y, match = LEARN[SEVEN], LEARN["result"], LEARN["match"]
    no_teams = Forest(100, n_permutations=99).fit(X, y, match)
    for exercise, attempt, words in [
        (exercises.lab_1_table, LEARN[[*SEVEN, "points"]], "give the result away"),
        (exercises.lab_1_table, LEARN.drop(columns="points"), "are labels"),
        (exercises.lab_1_table, BOTH[SEVEN], "both seasons"),
        (exercises.lab_1_table, OWN.loc[X.index, SEVEN], "own figures"),
        (exercises.lab_2_forest, Forest(), "hasn't seen"),
        (exercises.lab_2_forest, Forest(100).fit(X, y, groups=None), "as groups"),
        (exercises.lab_3_exam, no_teams.score(X, y), "learnt from"),
        (exercises.lab_3_exam, no_teams.oob_accuracy_, "out-of-bag"),
        (exercises.lab_3_exam, no_teams.score(BOTH[SEVEN], BOTH["result"]), "includes"),
        (exercises.lab_4_indicators, passing(no_teams).index, "Give fit the teams"),
    ]:
        verdict = exercise.check(attempt)
        assert not verdict and words in verdict.message
