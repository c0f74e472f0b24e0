"""Set coursework for a simulated class of 60. It needs the assignments extra.

python benchmarks/class_of_sixty.py answers [plsca ...]
    For each question: the most students for whom any one answer would be right, and
    how many the worked solution fails with another seed and its answers rounded.
python benchmarks/class_of_sixty.py mark [plsca ...]
    Makes the handouts, marks a mixed bag of submissions, and gives the times.
"""

import io
import os
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import pandas as pd

from rugbylab.assignments import handouts, marking, topics

IDS = [str(20270001 + number) for number in range(60)]
SECRET = "the secret of the simulated class"
SEEDED = r"(PLSCA|Forest|HMM|compare|intervals|team_styles)\((.*?)\)"
# What the first few students hand in, and its automatic marks. The rest get 70.
ODD_ONES = {"missing": 0, "broken": 0, "blank": 0, "copied": 10, "endless": 55}


def solve(topic, data, seed):
    """Run the worked solution with a seed of the student's own."""

    def seeded(call):
        return f"{call[1]}({call[2]}{', ' if call[2] else ''}random_state={seed})"

    variables = {"file": io.StringIO(data)}
    for cell in topics.source(topic).cells:
        if cell.cell_type == "code" and re.match("imports|load|answer", cell.id):
            code = re.sub(r'"simulated_\w+\.csv"', "file", cell.source)
            code = code.replace("classifiers=near", "classifiers=near, selector=None")
            exec(re.sub(SEEDED, seeded, code), variables)
    return variables


def guesses(answers):
    """Everyone's answer, and for numbers their roundings and the points between."""
    right = [answer.right for answer in answers]
    if answers[0].is_names:
        return right
    between = np.linspace(np.min(right, axis=0), np.max(right, axis=0), 100)
    return [*right, *np.round(right, 0), *np.round(right, 1), *between.round(2)]


def check_answers(topic):
    drawn = [topics.draw(topic, handouts.seed_for(SECRET, topic, id)) for id in IDS]
    given = [solve(topic, data, seed) for seed, (data, _) in enumerate(drawn, 1)]
    shared, refused = [], 0
    for name in drawn[0][1]:
        answers = [key[name] for _, key in drawn]
        counts = (sum(a.accepts(guess) for a in answers) for guess in guesses(answers))
        shared.append(max(counts))
        for answer, variables in zip(answers, given, strict=True):
            own = variables[name]
            rounded = own if answer.is_names else np.array(own, float).round(2)
            refused += not (answer.accepts(own) and answer.accepts(rounded))
    print(f"{topic}: most sharing an answer {shared}; sound answers refused {refused}")


@contextmanager
def timed(job):
    wall, cpu = time.perf_counter(), sum(os.times()[:4])  # with the kernels' time
    yield
    wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    print(f"{job}: {wall:.0f} s on the clock, {cpu:.0f} s of CPU")


def submission(topic, student, kind):
    notebook = handouts.handout(topic, IDS[-1] if kind == "copied" else student)
    answers = {c.id: c.source for c in topics.source(topic).cells if "answer" in c.id}
    answers["coach"] = "A simulated student's paragraph."
    if kind == "endless":
        answers["answer_5"] = "while True: pass"
    for cell in [] if kind == "blank" else notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return nbformat.writes(notebook)[: 500 if kind == "broken" else None]


def mark_class(topic):
    kinds = dict.fromkeys(IDS, "right") | dict(zip(IDS, ODD_ONES, strict=False))
    with TemporaryDirectory() as scratch:
        folder, download = Path(scratch, "coursework"), Path(scratch, "download")
        folder.mkdir()
        download.mkdir()
        (folder / "secret.txt").write_text(SECRET)
        pd.DataFrame({"id": IDS}).to_csv(folder / "class.csv", index=False)
        with timed(f"{topic}, handouts"):
            handouts.hand_out(topic, folder / "class.csv", folder)
        for id, kind in kinds.items():
            if kind != "missing":
                path = download / f"Task_{id}_attempt_2027-03-01-14-05-59_work.ipynb"
                path.write_text(submission(topic, id, kind), encoding="utf-8")
        with timed(f"{topic}, marking"):
            _, works, _ = marking.mark(topic, download, folder, timeout=60)
    right = sum(sum(w.scores) == ODD_ONES.get(kinds[w.student.id], 70) for w in works)
    print(f"{topic}: {right} of {len(works)} got the mark that they should")


if __name__ == "__main__":
    job = {"answers": check_answers, "mark": mark_class}[sys.argv[1]]
    for topic in sys.argv[2:] or topics.TOPICS:
        job(topic)
