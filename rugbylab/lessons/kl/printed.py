"""Figures as printed in Sawczuk et al. (2021), from the real 2019 Super League."""

import pandas as pd

TABLE_2 = pd.DataFrame.from_dict(
    {
        "EPV-308": (0, 0, 0, 0, 0, 0, 0, 2, 4, 5),
        "EPV-77": (0, 2, 13, 26, 40, 51, 63, 69, 72, 77),
        "EPV-37": (1, 19, 48, 67, 77, 85, 89, 92, 95, 97),
        "EPV-19": (23, 59, 76, 88, 91, 95, 96, 96, 98, 98),
        "EPV-13": (61, 89, 96, 98, 99, 100, 100, 100, 100, 100),
        "EPV-9": (86, 99, 100, 100, 100, 100, 100, 100, 100, 100),
    },
    orient="index",
    columns=range(1, 11),
)

KL_AFTER_SIX = pd.Series([float("inf"), 0.52, 0.37, 0.20, 0.13, 0.10], TABLE_2.index)
