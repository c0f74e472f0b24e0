"""A model as a JSON file: plain numbers and names, so loading never runs code."""

import json
import math
import re
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rugbylab.hmm._intervals.covariance import Covariance
from rugbylab.hmm.covariates import Covariate
from rugbylab.hmm.distributions import family_of
from rugbylab.hmm.parameters import Parameters

FORMAT, VERSION = "rugbylab.hmm", 2
SIGNATURE = re.compile(rb'\s*\{\s*"format":\s*"rugbylab\.hmm"')
SETTINGS = ("n_restarts", "max_iter", "random_state")


@dataclass(frozen=True)
class Record:
    """How a fit went."""

    log_likelihood: float
    converged: bool
    n_iter: int
    n_rows: int
    n_tracks: int
    interval: float | None
    occupancy: list[float]
    problems: list[str]
    notes: list[str]
    starts: list[list[str | float | bool]]  # name, log-likelihood, collapsed


@dataclass(frozen=True)
class Saved:
    """All that a file holds. A model from given parameters has no record."""

    parameters: Parameters
    covariates: list[Covariate]
    record: Record | None
    covariances: dict[str, Covariance]
    settings: dict[str, int | None] = field(default_factory=dict)


def write(path: str | Path, saved: Saved) -> None:
    """Write beside the target and then rename, so a crash can't spoil an old file."""
    _require_replaceable(Path(path))
    content = {
        "format": FORMAT,
        "version": VERSION,
        "settings": saved.settings,
        "streams": {
            name: {
                "family": stream.name,
                "parameters": stream.parameters,
                "working": stream.working.tolist(),
            }
            for name, stream in saved.parameters.streams.items()
        },
        "beta": saved.parameters.beta.tolist(),
        "initial_logits": saved.parameters.initial_logits.tolist(),
        "covariates": [asdict(covariate) for covariate in saved.covariates],
        "record": saved.record and asdict(saved.record),
        "spreads": {
            name: {"covariance": matrix.tolist(), "count": count}
            for name, (matrix, count) in saved.covariances.items()
        },
    }
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        draft = Path(folder) / "model.json"
        # A setting may be one of NumPy's integers, which json doesn't know.
        text = json.dumps(content, allow_nan=False, default=int)
        draft.write_text(text + "\n", encoding="utf-8")
        draft.replace(path)


def _require_replaceable(path: Path) -> None:
    """Only a saved model may be replaced. Each one starts by naming its format."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(path.parent)!r} to save in.")
    if path.is_file():
        with path.open("rb") as file:
            if SIGNATURE.match(file.read(200)):
                return
    if path.exists():
        raise FileExistsError(
            f"{path.name} is already there, and is not a saved HMM, so it was left as "
            "it is. Choose another name, such as 'model.json'."
        )


def read(path: str | Path) -> Saved:
    """Read a file. Refuse one that is damaged, or from a newer rugbylab."""
    try:
        content = json.loads(Path(path).read_text(encoding="utf-8"))
        if content["format"] != FORMAT:
            raise ValueError("it has another format")
        if content["version"] <= VERSION:
            return _parse(
                _from_version_1(content) if content["version"] == 1 else content
            )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(
            f"{Path(path).name} is not a saved HMM, or is cut short or damaged "
            f"({error}). Save the model again."
        ) from None
    raise ValueError(
        f"{Path(path).name} has version {content['version']} of the format, and this "
        f"rugbylab reads up to version {VERSION}. Install a newer rugbylab."
    )


def _from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has fractional counts, and no jackknife by recording.

    The Hessian's covariance stands in for that, as the model's own account of a
    recording's noise.
    """
    spreads = {
        name: entry | {"count": entry["count"] and math.ceil(entry["count"] - 1e-6)}
        for name, entry in content["spreads"].items()
    }
    if {"player", "session"} <= set(spreads):
        spreads["recording"] = spreads["rows"] | {
            "count": content["record"]["n_tracks"]
        }
    return content | {"spreads": spreads}


def _parse(content: dict[str, Any]) -> Saved:
    n_states, streams = len(content["initial_logits"]), {}
    for name, stream in content["streams"].items():
        family = family_of(stream["family"], "zero_mass" in stream["parameters"])
        streams[name] = family(
            _array(stream["working"], len(family.parameters), n_states)
        )
    if not streams:
        raise ValueError("it has no streams")
    covariates = [Covariate(**covariate) for covariate in content["covariates"]]
    for each in covariates:
        _array([each.centre, each.scale], 2, len(each.terms))
    n_terms = 1 + sum(len(covariate.terms) for covariate in covariates)
    parameters = Parameters(
        streams,
        _array(content["beta"], n_terms, n_states, n_states),
        _array(content["initial_logits"], n_states),
    )
    size = len(parameters.vector())
    covariances = {
        name: Covariance(_array(entry["covariance"], size, size), entry["count"])
        for name, entry in content["spreads"].items()
    }
    if {"player", "session"} <= set(covariances) and "recording" not in covariances:
        raise ValueError("it has no covariance by recording")
    record = content["record"] and Record(**content["record"])
    settings = {name: content["settings"][name] for name in SETTINGS}
    return Saved(parameters, covariates, record, covariances, settings)


def _array(values: ArrayLike, *shape: int) -> np.ndarray:
    """The compiled loops trust their arrays' shapes, so every shape is checked."""
    array = np.array(values, dtype=float)
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"an array should hold {shape} numbers")
    return array
