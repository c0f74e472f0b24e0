"""Hidden Markov models of player movement, and the load profiles that they give.

After Watson, Hendricks, Weaving, Dalton-Barron, Jones, Stewart and Durbach (2025),
Research Quarterly for Exercise and Sport 96(1), 34-52. The conventions are those
of R's momentuHMM, which the paper used. To read the method, start with steps.py.
"""

from rugbylab.hmm.chain import transition_logits
from rugbylab.hmm.comparison import ModelComparison, compare_models
from rugbylab.hmm.diagnostics import autocorrelation
from rugbylab.hmm.distributions.normal import normal_density
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.mixes import closest_mix, mix_profile, profile_distance
from rugbylab.hmm.naming import describe_states
from rugbylab.hmm.profiles import (
    compare_conditions,
    cumulative_time,
    time_in_state,
    training_against_matches,
)
from rugbylab.hmm.running import running_totals
from rugbylab.hmm.simulation import positions, simulate_states
from rugbylab.hmm.smoothing import smooth
from rugbylab.hmm.steps import (
    Forward,
    akaike_weights,
    dwell_times,
    forward,
    gamma_density,
    stationary_distribution,
    transition_matrix,
    viterbi,
    vonmises_density,
)

__all__ = [
    "HMM",
    "Forward",
    "ModelComparison",
    "akaike_weights",
    "autocorrelation",
    "closest_mix",
    "compare_conditions",
    "compare_models",
    "cumulative_time",
    "describe_states",
    "dwell_times",
    "forward",
    "gamma_density",
    "mix_profile",
    "normal_density",
    "positions",
    "profile_distance",
    "running_totals",
    "simulate_states",
    "smooth",
    "stationary_distribution",
    "time_in_state",
    "training_against_matches",
    "transition_logits",
    "transition_matrix",
    "viterbi",
    "vonmises_density",
]
