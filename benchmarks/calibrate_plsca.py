"""The error rates in docs/plsca.md: python benchmarks/calibrate_plsca.py"""

from itertools import product

import numpy as np
import pandas as pd

from rugbylab.plsca import PLSCA, adjusted_effects, correlations, regress

RUNS = 500
EFFECT = 0.4
rng = np.random.default_rng(0)


def normal(*shape):
    return rng.normal(size=shape)


def skewed(*shape):
    """Log-normal, with a skewness of 6, scaled to a mean of 0 and an SD of 1."""
    return (rng.lognormal(size=shape) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))


def squad(n, reliability, persistence, head_start, effect, most_rows=1, draw=normal):
    """Simulate twelve loads that go with true fitness. Only the first has an effect."""
    fitness = normal(n)
    loads = head_start * fitness[:, None] + np.sqrt(1 - head_start**2) * draw(n, 12)
    errors = np.sqrt(1 / reliability - 1) * normal(2, n)
    end = persistence * fitness + effect * loads[:, 0] + 0.4 * normal(n) + errors[1]
    table = np.column_stack([loads, end, fitness + errors[0]])
    players = None
    if most_rows > 1:
        players = np.repeat(np.arange(n), rng.integers(1, most_rows + 1, n))
        table = table[players] + 0.3 * normal(len(players), 14)
    return table[:, :12], table[:, 12], table[:, 13], players


def one_run(n, reliability, persistence, **more):
    idle = squad(n, reliability, persistence, 0.8, 0, **more)
    real = squad(n, reliability, persistence, 0.5, EFFECT, **more)
    ours, found = adjusted_effects(*idle), adjusted_effects(*real).iloc[0]
    return {
        "alarms, plain": (adjusted_effects(*idle, 1).p_value <= 0.05).mean(),
        "alarms": (ours.p_value <= 0.05).mean(),
        "any of 12": ours.p_adjusted.min() <= 0.05,
        "alarms, known": (adjusted_effects(*idle, reliability).p_value <= 0.05).mean(),
        "coverage": found.lower <= EFFECT <= found.upper,
        "power, plain": adjusted_effects(*real, 1).p_value.iloc[0] <= 0.05,
        "power": found.p_value <= 0.05,
    }


def with_skewed_loads():
    pairs, X = correlations(skewed(16, 14)), skewed(36, 2)
    p, adjusted = (np.asarray(square)[np.triu_indices(14, 1)] for square in pairs[1:])
    rates = {"one pair": (p <= 0.05).mean(), "any pair": adjusted.min() <= 0.05}
    for draw in [normal, skewed]:
        y = X[:, 0] + draw(36)
        model = regress(X[:16], y[:16])
        limits = model.predict(X[16:])
        covered = (limits.lower <= y[16:]) & (y[16:] <= limits.upper)
        rates[f"predict, {draw.__name__} errors"] = covered.mean()
        rates[f"slope, {draw.__name__}"] = model.coefficients.p_value.iloc[1] <= 0.05
    return rates


def with_uneven_rows():
    """Sixteen players have 1 to 12 rows each, and a fitness that no load affects."""
    X, y, start, players = squad(36, 1, 0, 0, 0, most_rows=12)
    old = players < 16
    model = regress(X[old, :3], y[old], players[old])
    new = pd.DataFrame(np.c_[X[:, :3], y]).groupby(players).mean().to_numpy()[16:]
    limits = model.predict(new[:, :3])
    families = {"a": ["x0", "x1"], "b": ["x2", "x3", "x4"]}
    Y = np.c_[start + 3 * X[:, 11], y]  # only the last load, in no family, is linked
    fit = PLSCA(199, families=families).fit(X[old], Y[old], players[old])
    return {
        "slope": (model.coefficients.p_value <= 0.05).mean(),
        "whole model": model.p_value <= 0.05,
        "predict": ((limits.lower <= new[:, 3]) & (new[:, 3] <= limits.upper)).mean(),
        "any idle load": fit.lovo_.p_adjusted.iloc[:11].min() <= 0.05,
        "any idle family": fit.family_lovo_.p_adjusted.min() <= 0.05,
    }


def with_a_better_outcome(n, weeks, later_reliability):
    """Twelve idle loads, and a baseline of reliability 0.7 against better outcomes."""
    fitness, players = normal(n), np.repeat(np.arange(n), weeks)
    loads = (0.8 * fitness[:, None] + 0.6 * normal(n, 12))[players]
    start = (fitness + np.sqrt(1 / 0.7 - 1) * normal(n))[players]
    end = fitness[players] + np.sqrt(1 / later_reliability - 1) * normal(n * weeks)
    fits = {r: adjusted_effects(loads, end, start, players, r) for r in (None, 0.7)}
    return {
        f"any of 12, given {r}": t.p_adjusted.min() <= 0.05 for r, t in fits.items()
    }


def with_many_zeros():
    table = rng.exponential(size=(16, 14)) * (rng.random((16, 14)) < 0.2)
    p = correlations(table[:, table.any(axis=0)]).p_adjusted.to_numpy()
    return {"any pair": p[np.triu_indices(len(p), 1)].min() <= 0.05}


def show(label, run, *settings, **more):
    rates = pd.DataFrame([run(*settings, **more) for _ in range(RUNS)]).mean()
    print(label, (100 * rates).round(1).to_dict(), flush=True)


if __name__ == "__main__":
    for settings in product([16, 30], [0.7, 0.85, 1], [0.7, 1]):
        show(f"Players, reliability, persistence: {settings}", one_run, *settings)
    show("16 players with 1 to 12 rows", one_run, 16, 0.7, 1, most_rows=12)
    show("16 players with skewed loads", one_run, 16, 0.7, 1, draw=skewed)
    show("16 players, persistence 1.2", one_run, 16, 0.7, 1.2)
    show("Correlations and predictions", with_skewed_loads)
    rng = np.random.default_rng(1)
    show("Regression and PLSCA on players' means", with_uneven_rows)
    for settings in [(16, 6, 0.7), (30, 6, 0.7), (30, 1, 0.9)]:
        label = f"Players, weeks, the outcome's reliability: {settings}"
        show(label, with_a_better_outcome, *settings)
    show("Columns that are mostly 0", with_many_zeros)
