"""Print the table of timings: python benchmarks/run.py [plsca widgets ...]"""

import os
import runpy
import sys
from pathlib import Path

os.environ["TQDM_DISABLE"] = "1"

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tools"))
names = sys.argv[1:] or [p.stem[5:] for p in sorted(HERE.glob("time_*.py"))]
print(f"| Job | rugbylab | Peer | Speed-up | Note |\n{'|---' * 5}|")
for name in names:
    print(f"| **{name}** | | | | |", flush=True)
    runpy.run_path(str(HERE / f"time_{name}.py"), run_name="__main__")
