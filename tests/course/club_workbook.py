"""A simulated squad's workbook, kept as clubs keep them. Hard weeks lower the jump."""

import numpy as np
import openpyxl

HEADINGS = ["No.", "Athlete", "Wk", "high_speed_m", "Gym load", "Jump (cm)", "Notes"]


def write_workbook(path, weeks=8):
    rng = np.random.default_rng(0)
    book = openpyxl.Workbook()
    book.active.title = "Read me"
    book.active.append(["Simulated data"])
    sheet = book.create_sheet("Loads")
    sheet.append(["Simulated squad monitoring"])
    sheet.append([])
    sheet.append(HEADINGS)
    usual = rng.normal(40, 4, 14)
    for week in range(1, weeks + 1):
        running, gym = rng.normal([[900], [2000]], [[200], [300]], (2, 14)).round()
        jumps = (usual - (running - 900) / 150 + rng.normal(0, 1, 14)).round(1).tolist()
        jumps[week] = "DNP"
        for n, figures in enumerate(zip(running, gym, jumps, strict=True), 1):
            note = "sore" if n == week else None
            sheet.append([14 * (week - 1) + n, f"P{n:02}", week, *figures, note])
        sheet.append([None, "Squad total", None, running.sum(), gym.sum()])
    book.save(path)
