"""Saving and loading, with files of each version that every release must read."""

import json
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rugbylab.data import load
from rugbylab.hmm import HMM

REFERENCE = Path(__file__).parents[1] / "reference" / "hmm"
VERSION_1 = Path(__file__).with_name("model_version_1.json")
DATA = pd.read_csv(REFERENCE / "data.csv")


def test_a_file_of_version_1_still_gives_the_reference_results():
    model = HMM.load(VERSION_1)
    assert model.score(DATA) == pytest.approx(-5793.357, abs=1e-3)
    assert (
        model.predict(DATA) == pd.read_csv(REFERENCE / "decoded.csv")["viterbi"]
    ).all()
    se = model.intervals().loc[("step", "mean", "0"), "se"]
    assert se == pytest.approx(0.006256, rel=2e-3)


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_squad_has_the_intervals_of_a_fresh_fit(version, tmp_path):
    """Both files are this model of the simulated drills: 6 players by 10 sessions."""
    model = HMM.load(VERSION_1.with_name(f"squad_version_{version}.json"))
    fresh = HMM(2, {"step": "gamma"}, ["heart_rate"]).fit(
        load("squad_drills"), start=model
    )
    for by in ("rows", "player", "session"):
        assert_frame_equal(model.intervals(by), fresh.intervals(by), rtol=0.002, atol=0)
    found = model.intervals()
    assert found.notna().all(axis=None)
    # Version 1 has no jackknife by recording, and gives the errors that its writer
    # gave.
    written = [0.0925, 0.4944, 0.0775, 0.2713, 0.0039, 0.0089, 0.6007, 1.2037]
    wanted = written if version == 1 else fresh.intervals()["se"].tolist()
    assert found["se"].tolist() == pytest.approx(wanted, rel=0.002, abs=1e-4)
    model.save(tmp_path / "again.json")
    assert_frame_equal(HMM.load(tmp_path / "again.json").intervals(), model.intervals())


def test_everything_survives_a_round_trip(tmp_path):
    zeros = pd.read_csv(REFERENCE / "zeros.csv")
    table = zeros.assign(
        player=zeros["track"], role=(zeros["track"] % 2).map({0: "pívot", 1: "wing"})
    )
    model = HMM(2, covariates=["heart_rate", "role"], n_restarts=1, random_state=7).fit(
        table
    )
    model.save(tmp_path / "model.json")
    again = HMM.load(tmp_path / "model.json")
    assert again.summary() == model.summary() and again.bic_ == model.bic_
    assert (again.n_restarts, again.random_state) == (1, 7)
    for result in (
        lambda m: m.intervals(),
        lambda m: m.starts_,
        lambda m: m.stationary_curve("role"),
        lambda m: m.residuals(table),
    ):
        assert_frame_equal(result(again), result(model), check_exact=True)


def test_a_model_from_given_parameters_is_saved_too(tmp_path):
    model = HMM.from_parameters({"step": {"mean": [1], "sd": [1]}}, [[1]])
    model.save(tmp_path / "given.json")
    assert HMM.load(tmp_path / "given.json").score(DATA) == model.score(DATA)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path, model = tmp_path / "model.json", HMM.load(VERSION_1)
    path.write_bytes(old := VERSION_1.read_bytes())

    def fill_the_disk(self, text, **_):
        self.write_bytes(text[:10].encode())
        raise OSError("No space left")

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(path)
    assert path.read_bytes() == old and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("content", [b"player,load\nA,1\n", b'{"a": 1}', b"\xff\xfe"])
def test_only_a_saved_model_is_replaced(tmp_path, content):
    path, model = tmp_path / "data.csv", HMM.load(VERSION_1)
    path.write_bytes(content)
    with pytest.raises(FileExistsError, match="not a saved HMM"):
        model.save(path)
    assert path.read_bytes() == content
    for _ in range(2):
        model.save(tmp_path / "model.json")


def edited(**changes):
    return json.dumps(json.loads(VERSION_1.read_text()) | changes).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VERSION_1.read_bytes()[:900], "cut short"),
        (b"\x80\x04K\x01.", "not a saved HMM"),  # a pickle of the number 1
        (b"[]", "not a saved HMM"),
        (edited(version=3), "newer rugbylab"),
        (edited(beta=[[[0]]]), "damaged"),
        (edited(initial_logits=[0, None, 0]), "damaged"),
    ],
    ids=["truncated", "pickle", "other JSON", "newer", "wrong shape", "missing number"],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        HMM.load(tmp_path / "model.json")
