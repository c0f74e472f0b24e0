"""Rerun notebooks and clean them, ready to commit.

Usage: ``python tools/refresh.py notebooks/05_plsca.ipynb``
"""

import argparse
import base64
import io
import os
import sys
import time
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from PIL import Image

from rugbylab.lessons.server import drop_live_widgets

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def run(notebook: NotebookNode, folder: Path) -> None:
    """Run every cell in a new kernel, without progress bars."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": folder}},
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
    )
    client.execute(env={**os.environ, "TQDM_DISABLE": "1"})


def clean(notebook: NotebookNode) -> None:
    """Swap live widgets for their still pictures, and fold the solutions away."""
    drop_live_widgets(notebook.cells)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if {"solution", "setup"} & set(tags):
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data:
                small = shrink(base64.b64decode(data["image/png"]))
                data["image/png"] = base64.b64encode(small).decode()


def shrink(content: bytes) -> bytes:
    """A palette of 256 colours looks the same, at a third of the size."""
    picture = Image.open(io.BytesIO(content)).convert("RGB")
    small = picture.quantize(method=Image.Quantize.MAXCOVERAGE)
    # Give each entry the commonest colour that it stands for, so flat areas stay true.
    entries, colours = np.asarray(small), np.asarray(picture) @ [256**2, 256, 1]
    pixels = pd.DataFrame({"entry": entries.ravel(), "colour": colours.ravel()})
    commonest = pixels.value_counts().reset_index().drop_duplicates("entry")
    palette = np.zeros((256, 3), np.uint8)
    palette[commonest["entry"]] = commonest[["colour"]].to_numpy() >> [16, 8, 0] & 255
    small.putpalette(palette.tobytes())
    png = io.BytesIO()
    small.save(png, "png", optimize=True)
    return png.getvalue()


def refresh(path: Path) -> None:
    """Rerun and clean a notebook. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    run(notebook, path.parent)
    clean(notebook)
    draft = path.with_suffix(".draft")
    nbformat.write(notebook, draft)
    draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rerun notebooks and clean them.")
    parser.add_argument("notebooks", nargs="+", type=Path)
    for path in parser.parse_args().notebooks:
        start = time.perf_counter()
        try:
            refresh(path)
        except (CellExecutionError, OSError) as error:
            sys.exit(f"{path} was not changed.\n{error}")
        seconds = time.perf_counter() - start
        print(f"{path}: {seconds:.0f} s, {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
