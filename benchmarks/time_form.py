"""The templates' form, in the kernel: opening it on a workbook, and changing a role.

The data is simulated. Pressing "Make the page" takes the time in time_pages.py.
"""

import contextlib
import itertools
import tempfile
from functools import partial

from timing import report, seconds

from rugbylab.data import simulate_training
from rugbylab.lessons import Form

with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for n_players in (30, 300):
        table = simulate_training(n_players, 30, random_state=1)
        table.to_excel("loads.xlsx", index=False)
        make = partial(Form, "plsca", {"FILE": "loads.xlsx"})
        report(f"Open the form: {len(table):,} rows", *seconds(make, repeats=3))
        menu = make()._roles.menus["effort"]
        roles = itertools.cycle(["ignore", "outcome"])
        change = partial(lambda m, r: setattr(m, "value", next(r)), menu, roles)
        report(f"Change a role: {len(table):,} rows", *seconds(change))
