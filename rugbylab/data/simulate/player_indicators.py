"""The 157 indicators of the simulated backs and forwards.

The figures in `PRINTED` are from Tables 2 and 3 of Adeyemo et al. The paper
doesn't list its other indicators, so their names and sizes are made up.
"""

from typing import NamedTuple

ROWS = {
    "backs": {"Academy": 220, "Senior": 233},
    "forwards": {"Academy": 251, "Senior": 276},
}

# The seniors' mean and SD, the academy's mean and SD, and the printed Cohen's d.
PRINTED = {
    "backs": {
        "high_speed_distance": (584.45, 178.46, 467.9, 189.39, 0.634),
        "relative_collisions": (33.95, 12, 25.82, 12.74, 0.635),
        "sprint_m_per_min": (0.71, 0.5, 0.83, 0.72, -0.198),
        "acceleration_120s": (0.72, 0.07, 0.69, 0.06, 0.519),
        "tackle_duration_240s": (17.57, 6.25, 14.93, 5.32, 0.454),
        "player_load": (749.26, 160.91, 620.18, 158.67, 0.808),
        "player_load_2d": (475.33, 101.95, 379.16, 98.16, 0.96),
        "player_load_slow": (285.67, 60.2, 247.94, 62.08, 0.617),
        "carry_runs": (12.3, 7.81, 7.79, 6.07, 0.642),
        "missed_tackles": (0.95, 1.2, 1.41, 1.9, -0.292),
        "positive_offloads": (0.66, 0.93, 0.28, 0.69, 0.463),
        "carry_hit_ups": (2.11, 2.69, 0.81, 1.45, 0.601),
        "collisions_lost": (0.85, 1.4, 0.51, 0.78, 0.295),
        "dominant_hits": (0.75, 1.23, 0.27, 0.59, 0.498),
        "quick_play_the_balls": (2.21, 2.4, 0.65, 0.93, 0.85),
    },
    "forwards": {
        "high_speed_distance": (278.77, 157.12, 234.59, 111.25, 0.32),
        "relative_collisions": (43.89, 15.99, 36.6, 12.49, 0.51),
        "m_per_min": (79.32, 8.49, 81.89, 9.94, 0.28),
        "acceleration_60s": (0.92, 0.22, 0.83, 0.072, 0.52),
        # The academy's SD is printed as 0.5, which is probably a slip for 0.05.
        "acceleration_120s": (0.73, 0.1, 0.65, 0.05, 0.53),
        "tackle_duration_240s": (21.79, 7.5, 19.65, 7.04, 0.29),
        "acceleration_300s": (0.58, 0.05, 0.56, 0.05, 0.55),
        "fast_collisions_480s": (6.09, 3.33, 4.84, 2.66, 0.42),
        "player_load_2d": (373.18, 134.43, 336.74, 118.22, 0.29),
        "carry_runs": (1.85, 2.38, 0.91, 1.36, 0.48),
        "collisions_lost": (2.48, 2.53, 0.94, 1.29, 0.76),
        "dead_stops": (0.36, 0.63, 0.47, 0.96, 0.14),
        "dominant_hits": (1.49, 1.7, 0.9, 1.23, 0.39),
        "play_the_balls_lost": (4.43, 3.87, 1.66, 1.87, 0.9),
    },
}

# The peak windows' lengths in seconds, and the measures that have them.
WINDOWS = (10, 30, 60, 120, 180, 240, 300, 360, 480, 600)
PEAK_TOTALS = ("high_speed_distance", "fast_collisions", "tackle_duration", "turns")
PEAK_AVERAGES = (
    "peak_speed",
    "acceleration",
    "deceleration",
    "heart_rate",
    "metabolic_power",
)


class Family(NamedTuple):
    """Indicators that rise and fall together. Each is given with a back's mean."""

    correlation: float  # between two members, before they are rounded
    spread: float  # the SD as a share of the mean, on top of a count's own noise
    forwards: float  # a forward's mean as a multiple of a back's
    measures: dict[str, float]
    counts: dict[str, float]


def _peaks(name: str, at_60s: float, power: float) -> dict[str, float]:
    """A measure in the busiest 10 s, 30 s... of a match, which follows a power law."""
    return {f"{name}_{s}s": at_60s * (s / 60) ** power for s in WINDOWS}


# fmt: off
FAMILIES = {
    "high-speed running": Family(0.6, 0.33, 0.5, {
        "high_speed_distance": 530, "high_speed_m_per_min": 6.6,
        **_peaks("high_speed_distance", 55, 0.45)}, {"high_speed_efforts": 34}),
    "sprinting": Family(0.6, 0.6, 0.4, {
        "sprint_m_per_min": 0.77, "sprint_distance": 62, "longest_sprint": 21},
        {"sprints": 4}),
    "match speed": Family(0.6, 0.1, 0.97, {
        "m_per_min": 84, **_peaks("peak_speed", 175, -0.22)}, {}),
    "acceleration": Family(0.7, 0.09, 1, _peaks("acceleration", 0.86, -0.27), {}),
    "load": Family(0.85, 0.24, 0.83, {
        "player_load": 685, "player_load_vertical": 440, "total_distance": 6600,
        "player_load_2d": 428, "player_load_forward": 275, "player_load_sideways": 260,
        "player_load_slow": 267}, {}),
    "collisions": Family(0.5, 0.35, 1.4, {}, {
        "relative_collisions": 30, "collisions": 24,
        **_peaks("fast_collisions", 1.4, 0.5)}),
    "tackle duration": Family(0.6, 0.35, 1.27,
        _peaks("tackle_duration", 8.7, 0.45), {}),
    "carrying": Family(0.45, 0.45, 0.8, {
        "carry_metres": 95, "post_contact_metres": 30}, {
        "carry_runs": 10, "carries": 13, "carry_hit_ups": 8, "tackle_busts": 2.5,
        "quick_play_the_balls": 2}),
    "offloading": Family(0.5, 0.6, 1.1, {}, {
        "positive_offloads": 0.5, "offload_attempts": 1.2, "negative_offloads": 0.3}),
    "tackling": Family(0.3, 0.45, 2.4, {}, {
        "collisions_lost": 0.7, "tackles": 10, "dominant_hits": 0.5, "dead_stops": 0.2,
        "play_the_balls_lost": 1.2}),
    "missed tackles": Family(0.5, 0.6, 1.6, {}, {
        "missed_tackles": 1.2, "ineffective_tackles": 0.9}),
    "heart rate": Family(0.75, 0.04, 1.01, _peaks("heart_rate", 180, -0.02), {}),
    "deceleration": Family(0.6, 0.11, 1, _peaks("deceleration", 0.8, -0.27), {}),
    "metabolic power": Family(0.6, 0.12, 0.96,
        _peaks("metabolic_power", 19, -0.28), {}),
    "turning": Family(0.5, 0.3, 1.1, {}, _peaks("turns", 6, 0.6)),
    "passing": Family(0.6, 0.7, 0.6, {}, {
        "receipts": 26, "passes_left": 6, "passes_right": 6, "long_passes": 2,
        "short_passes": 8, "dummy_half_passes": 3, "dummies": 1.5, "try_assists": 0.3}),
    "kicking": Family(0.6, 1.2, 0.2, {"kick_metres": 55}, {
        "long_kicks": 1.2, "bombs": 0.6, "grubbers": 0.6, "chip_kicks": 0.3,
        "cross_field_kicks": 0.3, "kicks_to_touch": 0.4, "goal_attempts": 0.7,
        "restarts": 0.7}),
    "discipline": Family(0.2, 0.5, 1.5, {}, {
        "offsides": 0.2, "high_tackles": 0.15, "ruck_penalties": 0.25,
        "marker_penalties": 0.1, "obstructions": 0.08, "penalties_won": 0.5}),
    "errors": Family(0.2, 0.5, 0.8, {}, {
        "knock_ons": 0.5, "forward_passes": 0.1, "dropped_kicks": 0.2,
        "balls_stripped": 0.1, "defensive_misreads": 0.6}),
    "off the ball": Family(0.35, 0.5, 0.9, {}, {
        "support_runs": 6, "decoy_runs": 4, "kick_chases": 5, "kick_pressures": 1.5,
        "loose_balls_won": 0.4}),
}
# fmt: on
