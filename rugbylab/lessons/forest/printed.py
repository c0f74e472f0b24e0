"""Figures as printed in Scott et al. (2023), section 3."""

import pandas as pd

# Accuracies and their limits are percentages. "Unseen" is the paper's next season.
ACCURACY = pd.DataFrame.from_dict(
    {
        ("out of bag", "isolated", "full"): (122, 192, 64, 56, 70),
        ("out of bag", "isolated", "reduced"): (126, 192, 66, 58, 72),
        ("out of bag", "relative", "full"): (159, 192, 83, 77, 88),
        ("out of bag", "relative", "reduced"): (163, 192, 85, 79, 90),
        ("unseen", "isolated", "full"): (77, 106, 73, 63, 81),
        ("unseen", "isolated", "reduced"): (76, 106, 72, 62, 80),
        ("unseen", "relative", "full"): (96, 106, 91, 83, 95),
        ("unseen", "relative", "reduced"): (95, 106, 90, 82, 95),
    },
    orient="index",
    columns=["correct", "rows", "accuracy", "lower", "upper"],
).pipe(lambda table: table.set_axis(pd.MultiIndex.from_tuples(table.index)))

MCNEMAR = pd.Series(
    {
        ("out of bag", "relative - isolated, full"): 16.00,
        ("out of bag", "relative - isolated, reduced"): 16.40,
        ("out of bag", "reduced - full, isolated"): 0.25,
        ("out of bag", "reduced - full, relative"): 0.75,
        ("unseen", "relative - isolated, full"): 24.60,
        ("unseen", "relative - isolated, reduced"): 10.62,
        ("unseen", "reduced - full, isolated"): 0.0,
        ("unseen", "reduced - full, relative"): 0.0,
    }
).to_frame("chi_squared")
