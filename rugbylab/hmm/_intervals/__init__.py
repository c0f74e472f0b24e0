"""Standard errors and confidence intervals. `HMM.intervals` uses these."""
