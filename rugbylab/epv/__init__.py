"""Expected possession value (EPV), and how well it repeats from match to match.

After Sawczuk, Palczewska and Jones (2021), PLoS ONE 16(11), e0259536. Throughout, x
is metres from the team's own try line and y is metres from its right-hand touchline.
The equations are in steps.py and next_score.py.
"""

from rugbylab.epv.contrasts import ZoneComparison, compare_zones
from rugbylab.epv.coordinates import attack_one_way, from_percentages
from rugbylab.epv.estimator import EPV
from rugbylab.epv.goals import GoalChance, distance_to_posts, opening
from rugbylab.epv.held_out import held_out_errors
from rugbylab.epv.intervals import value_intervals
from rugbylab.epv.markov import solve_values, transition_matrix
from rugbylab.epv.merging import Merge, ZoneMerger
from rugbylab.epv.mixed import MixedFit, crossed_model
from rugbylab.epv.next_score import next_score_returns, scoring_runs, value_added
from rugbylab.epv.penalties import PenaltyChoice, corner_value, posts_value
from rugbylab.epv.ratings import rate_actions, rate_players, rate_teams
from rugbylab.epv.scouting import next_match_divergences, reproducibility
from rugbylab.epv.sets import LEAGUE_REWARDS, UNION_REWARDS, attacking_sets
from rugbylab.epv.shrinkage import shrunken_means
from rugbylab.epv.steps import (
    additive_smoothing,
    discounted_returns,
    kl_divergence,
    kl_terms,
    match_epv,
    minimal_effects_p,
    reward_distribution,
    smooth,
    zone_values,
)
from rugbylab.epv.styles import Styles, team_styles
from rugbylab.epv.surface import ValueSurface
from rugbylab.epv.zones import PAPER_LAYOUTS, Zones, grid, layout, merged_zones

__all__ = [
    "EPV",
    "LEAGUE_REWARDS",
    "PAPER_LAYOUTS",
    "UNION_REWARDS",
    "GoalChance",
    "Merge",
    "MixedFit",
    "PenaltyChoice",
    "Styles",
    "ValueSurface",
    "ZoneComparison",
    "ZoneMerger",
    "Zones",
    "additive_smoothing",
    "attack_one_way",
    "attacking_sets",
    "compare_zones",
    "corner_value",
    "crossed_model",
    "discounted_returns",
    "distance_to_posts",
    "from_percentages",
    "grid",
    "held_out_errors",
    "kl_divergence",
    "kl_terms",
    "layout",
    "match_epv",
    "merged_zones",
    "minimal_effects_p",
    "next_match_divergences",
    "next_score_returns",
    "opening",
    "posts_value",
    "rate_actions",
    "rate_players",
    "rate_teams",
    "reproducibility",
    "reward_distribution",
    "scoring_runs",
    "shrunken_means",
    "smooth",
    "solve_values",
    "team_styles",
    "transition_matrix",
    "value_added",
    "value_intervals",
    "zone_values",
]
