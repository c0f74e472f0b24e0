"""From a movement table to the maximum of its likelihood. `HMM.fit` uses these."""
