"""What the GPS page keeps from week to week: its model, and its log of recordings."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rugbylab._core.columns import name_key
from rugbylab._core.questions import Question
from rugbylab._core.saving import require_folder
from rugbylab.hmm import HMM
from rugbylab.reports.gps_log import digest
from rugbylab.reports.page import Report

FORMAT = "rugbylab.gps_history 1"
WORDS = ["recording", "player", "label", "key", "model"]
NUMBERS = ["batch", "clock", "high_speed", "minutes"]
RUNNING = ["distance", "high_speed_distance", "peak_minute"]
COLUMNS = ["date", *WORDS, *NUMBERS, *RUNNING, "states"]


@dataclass(frozen=True)
class Season:
    """A model file and the history beside it. With no ``path``, nothing is kept."""

    path: Path | None
    model: HMM | None
    history: pd.DataFrame

    def log_with(self, new: pd.DataFrame) -> pd.DataFrame:
        """Add this page's recordings. One that was seen before replaces its old row."""
        old = self.history
        before, now = _same_recordings(old, new)
        first_seen = old["batch"].iloc[before].groupby(now).min()
        batch = first_seen.reindex(range(len(new))).fillna(max([0, *old["batch"]]) + 1)
        new = new.assign(batch=batch.to_numpy(int), is_read=True)
        old = old.drop(old.index[before]).assign(is_read=False)
        log = pd.concat([old, new]) if len(old) else new
        return log.sort_values(
            ["date", "batch"], na_position="first", ignore_index=True
        )

    def save(self, model: HMM, log: pd.DataFrame) -> None:
        """Save a new model, and bring the history up to date."""
        if self.path is None:
            return
        if self.model is None:
            model.save(self.path)
        rows = log[COLUMNS].assign(date=log["date"].dt.strftime("%Y-%m-%d"))
        cells = rows.astype(object).where(rows.notna(), None)
        lines = ",\n".join(map(json.dumps, cells.to_dict("records")))
        text = f'{{"format": "{FORMAT}", "recordings": [\n{lines}\n]}}\n'
        with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:
            draft = Path(folder) / "history.json"  # so that a crash spoils nothing
            draft.write_text(text, encoding="utf-8")
            draft.replace(history_path(self.path))


def history_path(model_file: Path) -> Path:
    """Name the history of a model: that of squad.json is squad.history.json."""
    return model_file.with_name(f"{model_file.name.removesuffix('.json')}.history.json")


def open_season(model_file: str | Path | None, n_states: int | None) -> Season:
    """Read what earlier pages kept. Refuse any file that isn't the page's own."""
    if model_file in (None, ""):
        return Season(None, None, _as_history([]))
    if not isinstance(model_file, str | Path) or Path(model_file).expanduser().is_dir():
        raise ValueError(
            f"The model file needs a name such as 'squad.json', not {model_file!r}."
        )
    require_folder(path := Path(model_file).expanduser())
    try:
        model = HMM.load(path) if path.exists() else None
    except ValueError as error:
        problem = str(error).removesuffix(" Save the model again.")
        raise ValueError(
            f"{problem} It is untouched. Name another model file."
        ) from None
    if model and n_states not in (None, model.n_states):
        others = (path.with_stem(f"{path.stem} ({n})") for n in range(2, 1000))
        free = next(other for other in others if not other.exists())
        raise Question(
            f"The model in {path.name} has {model.n_states} states, not {n_states}. "
            "Which do you want?",
            {
                f"Keep its {model.n_states} states": {"n_states": model.n_states},
                f"Start afresh with {n_states}": {"model_file": str(free)},
            },
        )
    return Season(path, model, _read_history(history_path(path)))


def _read_history(path: Path) -> pd.DataFrame:
    if not path.exists():
        return _as_history([])
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
        if content["format"] != FORMAT:
            raise ValueError("it has another format")
        return _as_history([[row[c] for c in COLUMNS] for row in content["recordings"]])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(
            f"{path.name} is not a history of GPS recordings, or is damaged ({error}). "
            "It is untouched. Move it away, or name another model file."
        ) from None


def _as_history(rows: list[list[object]]) -> pd.DataFrame:
    kinds = dict.fromkeys(WORDS, str) | dict.fromkeys(NUMBERS + RUNNING, float)
    table = pd.DataFrame(rows, columns=COLUMNS).astype(kinds | {"batch": int})
    return table.assign(date=pd.to_datetime(table["date"], format="%Y-%m-%d"))


def _same_recordings(old: pd.DataFrame, new: pd.DataFrame) -> tuple[np.ndarray, ...]:
    """Pair old rows with new: the same steps, or one player at the same moment."""

    def down(column: pd.Series) -> np.ndarray:
        return column.to_numpy()[:, None]

    same_day = down(old["date"]) == new["date"].to_numpy()
    no_day = down(old["date"].isna()) | new["date"].isna().to_numpy()
    same_steps = down(old["key"]) == new["key"].to_numpy()
    same_player = (
        down(old["player"].map(name_key)) == new["player"].map(name_key).to_numpy()
    )
    later = new["clock"].to_numpy() - down(old["clock"])
    overlap = (later < down(60 * old["minutes"])) & (
        -later < 60 * new["minutes"].to_numpy()
    )
    return np.nonzero(
        same_steps & (same_day | no_day) | same_player & same_day & overlap
    )


def model_key(model: HMM) -> str:
    """Return the text by which the log knows which model counted its states."""
    return digest(model.states_.round(6))


def comparable(
    report: Report, log: pd.DataFrame, model: HMM, high_speed: float, names: list[str]
) -> pd.DataFrame:
    """Give each state a column. Blank what another model or threshold counted."""
    same_model, same_speed = (
        log["model"] == model_key(model),
        log["high_speed"] == high_speed,
    )
    for is_alike, what in [
        (same_model, "time in each state was counted with another model"),
        (same_speed, "high-speed distance was counted at another threshold"),
    ]:
        if not is_alike.all():
            report.notes.append(
                f"For {(~is_alike).sum()} earlier recordings, {what}, and is not used. "
                "Read their files once more to count it again."
            )
    minutes = pd.DataFrame(
        log["states"][same_model].tolist(), log.index[same_model], names
    )
    fast = log["high_speed_distance"].where(same_speed)
    return log.assign(high_speed_distance=fast).join(minutes)
