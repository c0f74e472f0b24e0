"""Windows reads, writes and redirects text as cp1252, unless it is told otherwise."""

import ast
from pathlib import Path

import pytest

import rugbylab

PACKAGE = Path(rugbylab.__file__).parent
METHODS = ["classification", "epv", "hmm", "mixed", "plsca", "selection"]


def nodes(folder):
    for path in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            yield f"{path.relative_to(PACKAGE)}:{getattr(node, 'lineno', 0)}", node


@pytest.mark.parametrize("method", METHODS)
def test_a_methods_labels_and_notes_can_be_printed(method):
    found = list(nodes(PACKAGE / method))
    docstrings = {node.value for _, node in found if isinstance(node, ast.Expr)}
    texts = [
        (place, node.value)
        for place, node in found
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and node not in docstrings
    ]
    assert texts
    assert not [
        place
        for place, text in texts
        if text.encode("cp1252", "ignore").decode("cp1252") != text
    ]


def test_every_text_file_is_given_its_encoding():
    calls = [
        (place, ast.unparse(node))
        for place, node in nodes(PACKAGE)
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith((".read_text", ".write_text"))
    ]
    assert calls
    assert not [
        p for p, call in calls if "utf-8" not in call and "encoding" not in call
    ]
