"""CFS against WEKA's CfsSubsetEval with BestFirst, in a warm JVM (Debian's weka)."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import report, seconds

from rugbylab.data import load
from rugbylab.selection import CFS

WEKA = Path("/usr/share/java/weka.jar")

# Reads the table, then selects once for each line that it is sent.
JAVA = """
import weka.attributeSelection.*;
import weka.core.*;
public class Select {
  public static void main(String[] args) throws Exception {
    Instances data = weka.core.converters.ConverterUtils.DataSource.read(args[0]);
    data.setClassIndex(data.numAttributes() - 1);
    java.util.Scanner requests = new java.util.Scanner(System.in);
    while (requests.hasNextLine()) {
      requests.nextLine();
      AttributeSelection selection = new AttributeSelection();
      selection.setEvaluator(new CfsSubsetEval());
      selection.setSearch(new BestFirst());
      selection.SelectAttributes(data);
      for (int j : selection.selectedAttributes()) System.out.print(j + " ");
      System.out.println();
    }
  }
}
"""


def race(job, X, y, warm_ups, repeats):
    fit = partial(CFS().fit, X, y)
    chosen = fit().get_support(indices=True).tolist()
    if not (WEKA.exists() and shutil.which("javac")):
        return report(job, *seconds(fit), note="WEKA or a JDK is not installed")
    with tempfile.TemporaryDirectory() as folder:
        source, table = Path(folder, "Select.java"), Path(folder, "table.csv")
        source.write_text(JAVA)
        X.copy().assign(level=y).to_csv(table, index=False)
        command = ["java", "-cp", WEKA, source, table]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as java:

            def weka():
                print(file=java.stdin, flush=True)
                return [int(j) for j in java.stdout.readline().split()[:-1]]

            answers = [weka() for _ in range(warm_ups)]
            ours, theirs = seconds(fit, weka, repeats=repeats)
    same = "The same" if answers[0] == chosen else "NOT the same"
    report(job, ours, "WEKA", theirs, f"{same} {len(chosen)} features. Target 2×")


backs = load("backs")
race("The backs, 453 × 157", backs.iloc[:, 2:], backs["level"], 20, 11)

rng = np.random.default_rng(0)
y = rng.integers(2, size=5000)
families = rng.normal(size=(5000, 50)) + y[:, None] * rng.uniform(0, 0.6, 50)
X = pd.DataFrame(families.repeat(10, axis=1) + rng.normal(size=(5000, 500))).round(3)
race("5,000 × 500", X.add_prefix("x"), np.array(["A", "S"])[y], 1, 1)
