"""Figures as printed in Weaving et al. (2019), misprints included. CC BY."""

import pandas as pd

TABLE_4 = pd.DataFrame.from_dict(
    {
        "TD": (1.322e-03, 0.876, 224288.3),
        "SZ1": (-8.480e-04, 0.920, 83232.3),
        "SZ2": (-1.172e-03, 0.886, 24699.2),
        "SZ3": (-1.529e-03, 0.853, 1930.9),
        "SZ4": (2.432e-03, 0.765, 104.0),
        "PL": (-1.206e-03, 0.985, 203338.7),
        "sRPE": (-3.599e-05, 0.823, 3.2),
        "IndSZ": (-2.923e-04, 0.670, 26.1),
        "PLZ1": (-3.033e-03, 0.962, 17170.2),
        "PLZ2": (-2.006e-03, 0.975, 65129.4),
        "PLZ3": (4.597e-03, 0.945, 10600.5),
        "PLZ4": (-7.791e-03, 0.905, 1131.4),
        "start_fitness": (3.200e-01, 0.691, 18.0),
    },
    orient="index",
    columns=["coefficient", "p_value", "vif"],
)

TABLE_5 = pd.DataFrame.from_dict(
    {
        "TD": (24.785, 0.311, 0.240),
        "SZ1": (24.512, 0.584, 0.253),
        "SZ2": (24.967, 0.129, 0.232),
        "SZ3": (23.151, 1.945, 0.774),
        "SZ4": (19.170, 5.926, 0.547),
        "PL": (24.352, 0.744, 0.261),
        "sRPE": (23.897, 1.200, 0.273),
        "IndSZ": (24.308, 0.788, 0.260),
        "PLZ1": (24.913, 0.183, 0.233),
        "PLZ2": (23.906, 1.190, 0.278),
        "PLZ3": (24.325, 0.771, 0.258),
        "PLZ4": (24.996, 0.100, 0.224),
    },
    orient="index",
    columns=["inertia", "decrease", "p_without"],
)

TABLE_6 = pd.DataFrame(
    {"inertia": [25.096, 13.459, 16.419], "p_value": [0.271, 0.007, 0.015]},
    index=["all twelve", "SZ4", "SZ3 and SZ4"],
)

TABLE_7_MODEL_1 = pd.DataFrame(
    [
        (0.002, 0.000, 0.003, 2.477e-07, 0.011, 1.35),
        (0.528, 0.196, 0.850, 1.606e-03, 0.004, 1.35),
    ],
    index=["SZ4", "start_fitness"],
    columns=["coefficient", "lower", "upper", "standardised", "p_value", "vif"],
)

TABLE_7_MODEL_2 = pd.DataFrame(
    [
        (6.082e-05, 0.000, 4.495e-04, 5.879e-08, 0.739, 1.78),
        (1.675e-03, 0.000, 3.530e-03, 6.820e-06, 0.073, 2.29),
        (0.537, 0.207, 0.877, 0.515, 0.005, 1.39),
    ],
    index=["SZ3", "SZ4", "start_fitness"],
    columns=TABLE_7_MODEL_1.columns,
)
