from .catalogue import available, example_file, load
from .files.gps import read_gps
from .files.tables import read_table
from .roles import column_roles
from .simulate.kicks import simulate_kicks
from .simulate.league import simulate_league
from .simulate.matches import simulate_club, simulate_matches
from .simulate.monitoring import simulate_monitoring
from .simulate.players import planted_truth, simulate_players
from .simulate.tracks import (
    planted_transitions,
    simulate_drill_tracks,
    simulate_match_tracks,
)
from .simulate.training import simulate_training
from .simulate.union import replay_penalty, simulate_union
from .tracks.events import join_match_events
from .tracks.quality import gps_quality, usable_fixes
from .tracks.steps import movement, step_lengths, turning_angles

__all__ = [
    "available",
    "column_roles",
    "example_file",
    "gps_quality",
    "join_match_events",
    "load",
    "movement",
    "planted_transitions",
    "planted_truth",
    "read_gps",
    "read_table",
    "replay_penalty",
    "simulate_club",
    "simulate_drill_tracks",
    "simulate_kicks",
    "simulate_league",
    "simulate_match_tracks",
    "simulate_matches",
    "simulate_monitoring",
    "simulate_players",
    "simulate_training",
    "simulate_union",
    "step_lengths",
    "turning_angles",
    "usable_fixes",
]
