"""EPV, KL divergence and their figures."""

from functools import partial

import numpy as np

from rugbylab import epv
from rugbylab.data import simulate_league
from rugbylab.plots import epv as maps
from rugbylab.plots import kl
from rugbylab.plots.pitch import pitch

PUBLIC = ["rugbylab.epv", *(f"rugbylab.plots.{x}" for x in ["epv", "kl", "pitch"])]
SHAPES = {
    "A season, 19 zones": {"teams": 12, "rounds": 30, "name": "EPV-19"},
    "Ten seasons": {"teams": 12, "rounds": 300, "name": "EPV-19"},
    "26 teams, 308 zones, sets interleaved": {
        "teams": 26,
        "rounds": 14,
        "name": "EPV-308",
        "is_mixed": True,
    },
}


def calls(teams, rounds, name, is_mixed=False):
    plays = simulate_league(teams, rounds)
    events = plays.assign(event="play").drop(columns=["possession", "reward"])
    if is_mixed:  # every set's first play, then every set's second...
        turn = plays.groupby(["match", "possession"]).cumcount()
        plays = plays.iloc[np.argsort(turn, stable=True)]
    model, zones = epv.EPV(name).fit(plays), epv.layout(name)
    fitted, table, values = model.plays_, model.match_epv_, model.values_
    sets = 1000 * plays["match"] + plays["possession"]
    p, q = epv.reward_distribution(table[:9]), epv.reward_distribution(table)
    P, merger = epv.transition_matrix(fitted), epv.ZoneMerger(plays)
    long = merger.strips["column"].stack().reset_index().iloc[:, [3, 2, 0, 1]].T.values
    styles, intervals = epv.team_styles(table), model.intervals()
    curves = {"Own matches": epv.reproducibility(table)}
    return {
        "simulate_league": partial(simulate_league, teams, rounds),
        "attacking_sets": partial(epv.attacking_sets, events),
        "from_percentages": partial(epv.from_percentages, plays),
        "attack_one_way": partial(epv.attack_one_way, plays),
        "layout": partial(epv.layout, name),
        "grid": partial(epv.grid, zones.x_edges, zones.y_edges),
        "merged_zones": partial(epv.merged_zones, zones.x_edges, [0, 9, 34]),
        "Zones.locate": partial(zones.locate, plays),
        "Zones.describe": zones.describe,
        "discounted_returns": partial(epv.discounted_returns, plays.reward, 0.9, sets),
        "zone_values": partial(epv.zone_values, fitted["return"], fitted["zone"]),
        "match_epv": partial(epv.match_epv, fitted),
        "EPV.fit": partial(epv.EPV(name).fit, plays),
        "EPV.predict": partial(model.predict, plays),
        "EPV.values_by_tackle": model.values_by_tackle,
        "EPV.markov_values": model.markov_values,
        "value_intervals": model.intervals,
        "transition_matrix": partial(epv.transition_matrix, fitted),
        "solve_values": partial(epv.solve_values, P, np.ones(len(P))),
        "ZoneMerger.merge": lambda: epv.ZoneMerger(plays).merge(),
        "crossed_model": partial(epv.crossed_model, *long),
        "minimal_effects_p": partial(epv.minimal_effects_p, 3, 1, 1, 11),
        "reward_distribution": partial(epv.reward_distribution, table),
        "smooth": partial(epv.smooth, q.to_numpy(), 0.05),
        "kl_terms": partial(epv.kl_terms, p, q),
        "kl_divergence": partial(epv.kl_divergence, p, q),
        "next_match_divergences": partial(epv.next_match_divergences, table),
        "reproducibility": partial(epv.reproducibility, table),
        "reproducibility (other teams)": lambda: epv.reproducibility(
            table, other_teams=True
        ),
        "team_styles": partial(epv.team_styles, table),
        "Styles.findings": styles.findings,
        "pitch": pitch,
        "cell_values": partial(maps.cell_values, values, zones),
        "zone_borders": partial(maps.zone_borders, zones),
        "zone_middles": partial(maps.zone_middles, zones),
        "shade_zones": lambda: maps.shade_zones(values, zones, pitch(), (0, 6)),
        "outline_zones": lambda: maps.outline_zones(zones, pitch()),
        "write_zone_labels": lambda: maps.write_zone_labels(zones, pitch()),
        "small_multiples": partial(maps.small_multiples, 6, 3),
        "zone_map": partial(maps.zone_map, values, zones),
        "zone_maps": partial(maps.zone_maps, dict.fromkeys("ABCDEF", model)),
        "zone_numbers": partial(maps.zone_numbers, zones),
        "possession_path": partial(maps.possession_path, plays[:6]),
        "play_locations": partial(maps.play_locations, plays),
        "value_intervals (figure)": partial(maps.value_intervals, intervals),
        "kl_curves": partial(kl.kl_curves, curves),
        "style_maps": partial(kl.style_maps, styles, zones),
    }
