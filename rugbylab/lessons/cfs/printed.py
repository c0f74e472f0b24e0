"""Tables 2 and 3 of Adeyemo et al., under our names for the indicators."""

import pandas as pd

from rugbylab.data.simulate.player_indicators import PRINTED

COLUMNS = ["Senior mean", "Senior SD", "Academy mean", "Academy SD", "d"]

TABLE_2 = pd.DataFrame.from_dict(PRINTED["backs"], "index", columns=COLUMNS)
TABLE_3 = pd.DataFrame.from_dict(PRINTED["forwards"], "index", columns=COLUMNS)
