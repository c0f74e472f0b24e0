"""The HMM and its profiles. TENFOLD=1 adds the slowest calls at ten times the size."""

import os
import tempfile
from copy import copy
from pathlib import Path

import numpy as np
import pandas as pd

from rugbylab import hmm
from rugbylab.data import simulate_match_tracks
from rugbylab.plots import hmm as plots
from rugbylab.plots import profiles as grids

PUBLIC = ["rugbylab.hmm", "rugbylab.plots.hmm", "rugbylab.plots.profiles"]
SHAPES = {
    "210 tracks of 5,618 s": {},
    "2,100 tracks": {"copies": 10},
    "2,000 tracks of 60 s, shuffled": {"size": (200, 10, 60), "shuffled": True},
}
COVARIATES = ["score_difference", "elapsed"]
FOLDER = tempfile.TemporaryDirectory()


def calls(size=(6, 35, 5618), copies=1, shuffled=False):
    one = simulate_match_tracks(*size[:2], seconds=size[2])
    table = pd.concat(
        [one.assign(track=one["track"] + 10_000 * n) for n in range(copies)],
        ignore_index=True,
    )
    if shuffled:
        table = table.sample(frac=1, random_state=0)
    states, step = table["true_state"], table["step"].to_numpy()
    few = one.query("player in ['P01', 'P02', 'P03'] and session < 'Match 11'")
    # A quick model for the calls that only use one, and a whole fit for its intervals.
    model = hmm.HMM(5, covariates=COVARIATES, n_restarts=0).fit(one[:30_000])
    whole, path = hmm.HMM(5, covariates=COVARIATES), Path(FOLDER.name) / "model.json"
    model.save(path)
    G, mean, sd = model.transition_matrix(), *model.states_["step"].T.to_numpy()
    densities = hmm.gamma_density(step, mean, sd)
    z = np.random.default_rng(0).normal(size=len(table))
    profiles = hmm.time_in_state(table, states, "session")
    shares, held = profiles["share"], {"score_difference": [0, 6], "elapsed": [0, 1]}
    slow = {
        "HMM.fit": lambda: whole.fit(table),
        "HMM.intervals": lambda: copy(whole).intervals(),
        "compare_models": lambda: hmm.compare_models(table, 2, ["elapsed"]),
        "HMM.predict_proba": lambda: model.predict_proba(table),
        "HMM.residuals": lambda: model.residuals(table),
        "HMM.simulate": lambda: model.simulate(table),
        "training_against_matches": lambda: hmm.training_against_matches(
            model, few, table
        ),
        "state_densities": lambda: plots.state_densities(model, "step", table),
        "all_densities": lambda: plots.all_densities(model, table),
        "residual_acf": lambda: plots.residual_acf(z, table),
        "residual_checks": lambda: plots.residual_checks(model, table),
    }
    by_row = {
        "HMM.predict": lambda: model.predict(table),
        "HMM.score": lambda: model.score(table),
        "HMM.densities": lambda: model.densities("step", step),
        "gamma_density": lambda: hmm.gamma_density(step, mean, sd),
        "normal_density": lambda: hmm.normal_density(step, mean, sd),
        "vonmises_density": lambda: hmm.vonmises_density(table["angle"], mean),
        "forward": lambda: hmm.forward(densities, G),
        "smooth": lambda: hmm.smooth(densities, G),
        "viterbi": lambda: hmm.viterbi(densities, G),
        "simulate_states": lambda: hmm.simulate_states(G, len(table)),
        "positions": lambda: hmm.positions(step, table["angle"]),
        "autocorrelation": lambda: hmm.autocorrelation(z, table),
        "time_in_state": lambda: hmm.time_in_state(table, states, "player"),
        "cumulative_time": lambda: hmm.cumulative_time(table, states),
        "residual_qq": lambda: plots.residual_qq(z),
    }
    if copies > 1 or shuffled:
        return (slow if shuffled or os.environ.get("TENFOLD") else {}) | by_row
    small = {
        "HMM.save": lambda: model.save(path),
        "HMM.load": lambda: hmm.HMM.load(path),
        "HMM.from_parameters": lambda: hmm.HMM.from_parameters(model.states_, G),
        "HMM.summary": model.summary,
        "HMM.transition_matrix": model.transition_matrix,
        "HMM.stationary": model.stationary,
        "HMM.dwell_times": model.dwell_times,
        "HMM.stationary_curve": lambda: model.stationary_curve("elapsed"),
        "HMM.stationary_change": lambda: model.stationary_change("elapsed", 0, 1),
        "transition_logits": lambda: hmm.transition_logits(G),
        "transition_matrix": lambda: hmm.transition_matrix(G),
        "stationary_distribution": lambda: hmm.stationary_distribution(G),
        "dwell_times": lambda: hmm.dwell_times(G),
        "akaike_weights": lambda: hmm.akaike_weights([100, 102]),
        "mix_profile": lambda: hmm.mix_profile(shares, {"Match 1": 5, "Match 2": 9}),
        "profile_distance": lambda: hmm.profile_distance(shares.iloc[0], shares.mean()),
        "closest_mix": lambda: hmm.closest_mix(shares[1:11], shares.iloc[0], 3),
        "decoded_track": lambda: plots.decoded_track(few, few["true_state"]),
        "stationary_probabilities": lambda: plots.stationary_probabilities(
            model, "elapsed"
        ),
        "state_shares": lambda: grids.state_shares(profiles[:11]),
        "stationary_grid": lambda: grids.stationary_grid(model, held),
        "cumulative_grid": lambda: grids.cumulative_grid(few, few["true_state"]),
        "track_grid": lambda: grids.track_grid(few, few["true_state"]),
        "state_colour": lambda: plots.state_colour(0),
        "axis_label": lambda: plots.axis_label("step"),
        "grid_or_new": lambda: plots.grid_or_new(None, 2, 3, 2.3),
        "state_key": lambda: grids.state_key(range(5)),
    }
    return slow | by_row | small
