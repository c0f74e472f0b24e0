"""Hidden Markov models of player movement, and the load profiles that they give.

After Watson, Hendricks, Weaving, Dalton-Barron, Jones, Stewart and Durbach (2025),
Research Quarterly for Exercise and Sport 96(1), 34-52. The conventions are those
of R's momentuHMM, which the paper used.
"""

from rugbylab.hmm.comparison import Comparison, akaike_weights, compare_models
from rugbylab.hmm.diagnostics import autocorrelation
from rugbylab.hmm.distributions import gamma_density, normal_density, vonmises_density
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.recursions import (
    Forward,
    forward,
    positions,
    simulate_states,
    smooth,
    viterbi,
)
from rugbylab.hmm.transitions import (
    dwell_times,
    stationary_distribution,
    transition_logits,
    transition_matrix,
)

__all__ = [
    "HMM",
    "Comparison",
    "Forward",
    "akaike_weights",
    "autocorrelation",
    "compare_models",
    "dwell_times",
    "forward",
    "gamma_density",
    "normal_density",
    "positions",
    "simulate_states",
    "smooth",
    "stationary_distribution",
    "transition_logits",
    "transition_matrix",
    "viterbi",
    "vonmises_density",
]
