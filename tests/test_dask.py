"""Every kind of parallel work gives the same result on a local Dask cluster."""

import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.naive_bayes import GaussianNB

from rugbylab.classification import Forest, compare
from rugbylab.data import example_file, load, read_gps, simulate_league
from rugbylab.epv import EPV, team_styles
from rugbylab.hmm import HMM
from rugbylab.plsca import PLSCA

distributed = pytest.importorskip("distributed", reason="the dask extra is optional")


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.Client(n_workers=2, **settings) as client:
        yield client


def players():
    backs = load("backs")
    return backs.iloc[:, 2:22], backs["level"], backs["player"]


def folds(n_jobs, _):
    X, y, groups = players()
    table = compare(
        X, y, groups=groups, classifiers={"NB": GaussianNB()}, n_jobs=n_jobs
    )
    return table.drop(columns="seconds")


def trees(n_jobs, _):
    return Forest(60, n_permutations=4, n_jobs=n_jobs).fit(*players()).importance_


def permutations(n_jobs, _):
    squad = load("training_load")
    return (
        PLSCA(20_000, n_jobs=n_jobs).fit(squad.iloc[:, :12], squad.iloc[:, 12:]).lovo_
    )


def resamples(n_jobs, _):
    model = EPV("EPV-13").fit(simulate_league(4, 6))
    styles = team_styles(model.match_epv_, n_jobs=n_jobs)
    return pd.concat([model.intervals(n_jobs=n_jobs), styles.p_adjusted])


def files(n_jobs, folder):
    for name in ["a.csv", "b.csv"]:
        (folder / name).write_bytes(example_file("transition_game.csv").read_bytes())
    return read_gps(folder, n_jobs=n_jobs)


@pytest.mark.parametrize("work", [folds, trees, permutations, resamples, files])
def test_a_cluster_changes_nothing(work, client, tmp_path):
    with parallel_config(backend="dask"), distributed.get_task_stream() as stream:
        spread = work(-1, tmp_path)
    assert stream.data, "no work reached the cluster"
    pd.testing.assert_frame_equal(spread, work(1, tmp_path), check_exact=True)


def test_the_hmm_stays_in_this_machines_threads(client):
    drills = load("squad_drills").head(2000)
    with parallel_config(backend="dask"), distributed.get_task_stream() as stream:
        shared = HMM(3, n_jobs=-1).fit(drills).states_
    assert not stream.data
    pd.testing.assert_frame_equal(shared, HMM(3).fit(drills).states_, check_exact=True)
