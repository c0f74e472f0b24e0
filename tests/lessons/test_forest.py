"""The numbers that lesson 04 and the URC case study rest on."""

import pytest

from rugbylab.classification import clopper_pearson, mcnemar, sign_flip_test
from rugbylab.lessons.forest import printed, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("0.32 = 0.229", "Our first split: 0.229"),
        ("our own forest's 84%", "Out-of-bag accuracy: 84%"),
        ("season 2 bears that out", "Out of bag: 84% Season 2: 82%"),
        ("(23 − 6)² / (23 + 6) = 9.97", "False 13 6 True 23 64"),
        ("The second p-value is larger", "p = 0.002 Sign-flip, by match: p = 0.007"),
        ("All four were planted", "metres_made, turnovers_conceded, scrum_penalties"),
        ("too few to be sure", "0.027 relative − isolated, reduced 0.123 0.092"),
        ("claims to beat a coin", "Out of bag 59%, new matches 48%"),
        ("More trees give more", "2.0, and 0 above 2 200 trees: largest z 4.0, and 4"),
        (
            "kicks and metres stand clear",
            "Coin tosses: [] Our league: ['metres_made', 'kicks_from_hand']",
        ),
        ("kicks comes top", "74%, and the top indicator is kicks_from_hand"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("04_random_forest", prose, output)


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("full relative model (84%)", "relative full 83 84"),
        ("fall to 74% and 73%", "relative full 91 74 83 68 95 79 reduced 90 73"),
        ("leads by 2 to 4", "0.023 0.472 1.000 relative − isolated, reduced 0.040"),
        ("Three indicators do", "Kept, relative: clean_breaks, kicks_from_hand, home"),
        ("only 59% of those", "1 to 7 134 0.59 8 to 14 50 0.72 15 or more 114 0.92"),
        ("reaches 77%", "isolated: 69% out of bag, within 2023-24 relative: 77%"),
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
    for count, accuracy in [(1, "64%"), (100, "83%"), (500, "84%")]:
        forest.controls["count"].value = count
        assert forest.text.endswith(accuracy)
