"""Widgets for lesson 02. Those with data use the simulated backs."""

import numpy as np
from matplotlib.colors import ListedColormap
from sklearn.metrics import roc_curve

from rugbylab.classification import (
    Comparison,
    Confusion,
    assign_folds,
    chance_agreement,
    confusion,
    kappa,
    rates,
    six_classifiers,
)
from rugbylab.data import load
from rugbylab.lessons.controls import choice, slider
from rugbylab.lessons.explorer import Explorer, panels
from rugbylab.plots.theme import BLUE, GREEN, GREY, INK, ORANGE, PALE, RED

REGIONS = ListedColormap(["#FAE8C2", "#C2DDED"])  # pale orange and pale blue


def six_boundaries() -> Explorer:
    """How does each classifier divide the same players, and how steadily?"""
    backs, pair = load("backs"), ["player_load_2d", "high_speed_distance"]
    X, y = backs[pair].to_numpy(), (backs["level"] == "Senior").to_numpy()
    thirds = assign_folds(y, backs["player"], n_folds=3)
    across, up = np.meshgrid(np.linspace(170, 830, 120), np.linspace(50, 1350, 90))
    grid = np.column_stack([across.ravel(), up.ravel()])
    maps, is_right = {}, {}
    for third in range(3):
        seen = thirds == third
        for name, model in six_classifiers().items():
            maps[third, name] = model.fit(X[seen], y[seen]).predict(grid)
            is_right[third, name] = model.predict(X) == y

    figure, axes = panels(3, height=4.4, nrows=2, sharex=True, sharey=True)
    artists = {}
    for ax, name in zip(axes.flat, six_classifiers(), strict=True):
        image = ax.imshow(up, REGIONS, vmin=0, vmax=1, origin="lower", aspect="auto")
        image.set(extent=(170, 830, 50, 1350), interpolation="nearest")
        image.set_interpolation_stage("data")  # the same picture, sooner
        ax.set(xlim=(170, 830), ylim=(50, 1350))
        (academy,) = ax.plot([], [], "^", color=RED, markersize=2.5)
        (senior,) = ax.plot([], [], "o", color=BLUE, markersize=2.5)
        artists[name] = image, academy, senior, ax.set_title("", size=10)
    figure.supxlabel("player_load_2d (arbitrary units), simulated backs", size=11)
    figure.supylabel("high_speed_distance (m)", size=11)

    def update(third: int, marked: str) -> str:
        seen, new = thirds == third - 1, marked == "New players"
        shown = seen != new
        for name, (image, academy, senior, title) in artists.items():
            image.set_data(maps[third - 1, name].reshape(up.shape))
            academy.set_data(*X[shown & ~y].T)
            senior.set_data(*X[shown & y].T)
            right = is_right[third - 1, name]
            on_seen = "?" if marked == "Nothing yet" else f"{right[seen].mean():.0%}"
            on_new = f"{right[~seen].mean():.0%}" if new else "?"
            title.set_text(f"{name}\nseen {on_seen}, new {on_new}")
        return (
            "Blue regions are called senior. Circles are senior rows; triangles are "
            f"academy rows.\nThese are {shown.sum()} rows that the models "
            f"{'have never seen' if new else 'learnt from'}."
        )

    return Explorer(
        figure,
        update,
        "Six maps of two indicators. Logistic regression and the SVM draw a straight "
        "boundary, the tree a patchwork of boxes, and the neighbours a ragged edge.",
        marked=choice(
            "Score them on",
            ["Nothing yet", "Rows learnt from", "New players"],
            "Nothing yet",
        ),
        third=slider("Learn from which third of the players", 1, 3, 2),
    )


def move_the_threshold() -> Explorer:
    """What does it cost to catch more seniors?"""
    backs, name = load("backs"), "Logistic regression"
    X = backs[["player_load_2d", "quick_play_the_balls", "relative_collisions"]]
    fit = Comparison({name: six_classifiers()[name]}, selector=None)
    fit.fit(X, backs["level"], groups=backs["player"])
    score, actual = fit.scores_[name, "all"], fit.actual_ == "Senior"

    figure, (piles, grid, roc) = panels(3, height=3.4, width_ratios=[4, 3, 3.4])
    edges = np.linspace(0, 1, 21)
    for rows, sign, colour in [(actual, 1, BLUE), (~actual, -1, ORANGE)]:
        counts = np.histogram(score[rows], edges)[0]
        piles.stairs(sign * counts, edges, fill=True, color=colour)
    knife = piles.axvline(0, color=RED)
    piles.set_yticks([-20, 20], ["Academy", "Senior"], rotation=90, va="center")
    piles.set(xlabel="Score: chance of senior", title="Simulated backs")
    grid.imshow([[1, 0], [0, 1]], ListedColormap(["white", PALE]), aspect="auto")
    places = {"tp": (0, 0), "fp": (0, 1), "fn": (1, 0), "tn": (1, 1)}
    cells = [grid.text(*xy, "", ha="center", va="center") for xy in places.values()]
    grid.set_xticks([0, 1], ["Senior", "Academy"])
    grid.set_yticks([0, 1], ["Senior", "Academy"], rotation=90, va="center")
    grid.set(xlabel="Predicted", ylabel="Actual", title="Confusion matrix")
    roc.plot([0, 1], [0, 1], ":", color=GREY)
    fpr, tpr, thresholds = roc_curve(actual, score, drop_intermediate=False)
    (curve,) = roc.plot([], [], color=INK, linewidth=1.5)
    (current,) = roc.plot([], [], "o", color=RED, markersize=10)
    roc.set(xlabel="False positive rate", ylabel="True positive rate")
    roc.set_title("ROC curve so far")
    area = f" The area under the whole curve is {fit.results_['auc'].item():.2f}."

    def update(threshold: float) -> str:
        counts = tp, fp, fn, tn = confusion(actual, score > threshold)
        shares = rates(counts)
        knife.set_xdata([threshold, threshold])
        for cell, kind, count in zip(cells, places, counts, strict=True):
            cell.set_text(f"{kind.upper()}\n{count}")
        passed = thresholds > threshold  # the rest is to be predicted
        curve.set_data(fpr[passed], tpr[passed])
        current.set_data([shares["fpr"]], [shares["tpr"]])
        return (
            f"True positive rate = {tp} / ({tp} + {fn}) = {shares['tpr']:.2f}. "
            f"False positive rate = {fp} / ({fp} + {tn}) = {shares['fpr']:.2f}.\n"
            f"Accuracy = ({tp} + {tn}) / {sum(counts)} = {shares['accuracy']:.2f}."
            f"{area if threshold == 0 else ''}"
        )

    return Explorer(
        figure,
        update,
        "A threshold through the senior and academy scores, the four counts that it "
        "gives, and its place on the ROC curve.",
        threshold=slider("Call it senior above", 0.0, 1.0, 0.7, 0.05),
    )


def discount_luck() -> Explorer:
    """How much of an accuracy would guessing have earned?"""
    figure, ax = panels(height=2.2)
    parts = {"Right by chance": GREY, "Right beyond chance": GREEN, "Wrong": PALE}
    bars = [ax.barh(0, 0, color=c, label=label)[0] for label, c in parts.items()]
    ax.set(xlim=(0, 1), yticks=[], xlabel="Share of 10,000 made-up rows")
    ax.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1))

    def update(seniors: int, tpr: int, tnr: int) -> str:
        academy = 100 - seniors
        counts = Confusion(
            seniors * tpr, academy * (100 - tnr), seniors * (100 - tpr), academy * tnr
        )
        accuracy, score = rates(counts)["accuracy"], kappa(counts)
        chance = chance_agreement(counts)
        edges = [0, chance, accuracy, 1]
        for bar, left, right in zip(bars, edges, edges[1:], strict=False):
            bar.set(x=left, width=right - left)
        return (
            f"Accuracy is {accuracy:.3f}. Kappa = ({accuracy:.3f} − {chance:.3f}) / "
            f"(1 − {chance:.3f}) = {score:z.2f}."
        )

    return Explorer(
        figure,
        update,
        "One bar in three parts: right by chance, right beyond chance, and wrong. "
        "Kappa is the middle part's share of the last two.",
        seniors=slider("Rows that are senior (%)", 5, 95, 50, 5),
        tpr=slider("Seniors called senior (%)", 50, 100, 80, 5),
        tnr=slider("Academy called academy (%)", 50, 100, 80, 5),
    )


def deal_the_folds() -> Explorer:
    """Who is in the test fold, and has the model met them before?"""
    backs = load("backs")
    who, match = backs["player"].factorize()[0], backs.groupby("player").cumcount() + 1
    places = np.column_stack([who + 1, match])
    folds = {
        "By row": assign_folds(backs["level"], None),
        "By player": assign_folds(backs["level"], backs["player"]),
    }

    figure, ax = panels(height=3)
    kinds = {"Training": PALE, "Test": BLUE, "Training, but a test player's": ORANGE}
    squares = [
        ax.plot([], [], "s", color=colour, markersize=5, label=label)[0]
        for label, colour in kinds.items()
    ]
    ax.set(xlim=(0, who.max() + 2), ylim=(0, match.max() + 1), yticks=[1, 5, 10])
    ax.set(xlabel="Simulated player: academy, then senior", ylabel="His match")
    ax.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1), markerscale=2)

    def update(fold: int, dealt: str) -> str:
        test = folds[dealt] == fold - 1
        leaks = np.isin(who, who[test]) & ~test
        for line, rows in zip(squares, [~test & ~leaks, test, leaks], strict=True):
            line.set_data(*places[rows].T)
        met = np.isin(who[test], who[~test]).sum()
        return (
            f"The model learns from {(~test).sum()} rows and is tested on "
            f"{test.sum()}. Test rows from players that it has already met: {met}."
        )

    return Explorer(
        figure,
        update,
        "A column of squares for each player's matches, coloured by whether they are "
        "for training or testing. Dealt by player, the test rows fill whole columns.",
        fold=slider("Test fold", 1, 10, 1),
        dealt=choice("Deal the folds", list(folds), "By player"),
    )
