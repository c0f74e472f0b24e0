"""Every public function, at the paper's size, ten times that, and on another shape.

Each module in `functions/` has `PUBLIC`, the modules whose functions it answers for;
`SHAPES`, three descriptions with the settings that make each; and `calls(**settings)`,
which makes the inputs and returns something to call for each name.
"""

import importlib
import inspect
import os
import warnings
from pathlib import Path

import matplotlib
from timing import in_words, seconds

matplotlib.use("agg")

QUICK = 0.2  # seconds. Anything slower is timed once.


def public_functions(module_name):
    """List a module's functions, and its classes that can be fitted."""
    module = importlib.import_module(module_name)
    own = [
        name
        for name, thing in vars(module).items()
        if getattr(thing, "__module__", "") == module_name and name[0] != "_"
    ]
    things = {name: getattr(module, name) for name in getattr(module, "__all__", own)}
    return [
        name
        for name, thing in things.items()
        if (hasattr(thing, "fit") if inspect.isclass(thing) else callable(thing))
    ]


def timed(call):
    """Return a time as text. A figure is timed until it has been drawn."""
    import matplotlib.pyplot as plt

    def finish():
        call()
        for number in plt.get_fignums():
            plt.figure(number).canvas.draw()
        plt.close("all")

    (first,) = seconds(finish, repeats=1)
    (time,) = seconds(finish, repeats=3) if first < QUICK else (first,)
    return in_words(time)


def print_table(topic):
    module = importlib.import_module(f"functions.{topic}")
    columns = [
        {name: timed(call) for name, call in module.calls(**settings).items()}
        for settings in module.SHAPES.values()
    ]
    print(f"\n| {topic} | {' | '.join(module.SHAPES)} |\n{'|---' * 4}|")
    for name in columns[0]:
        times = " | ".join(column.get(name, "") for column in columns)
        print(f"| `{name}` | {times} |", flush=True)
    covered = {name.partition(".")[0] for name in columns[0]}
    public = [name for source in module.PUBLIC for name in public_functions(source)]
    if missed := [name for name in public if name not in covered]:
        print(f"\nNot timed: {', '.join(missed)}")


warnings.simplefilter("ignore")
for path in sorted(Path(__file__).parent.glob("functions/*.py")):
    if path.stem.startswith(os.environ.get("ONLY", "")):
        print_table(path.stem)
