"""Fetching public files, with a stand-in for the network."""

import hashlib

import pytest

from rugbylab.data import downloads


@pytest.fixture
def own(tmp_path, monkeypatch):
    def offline(*_):
        raise ConnectionError

    checksum = hashlib.sha256(b"1,2").hexdigest()
    registry = tmp_path / "registry.txt"
    registry.write_text(f"demo/a.csv {checksum} https://example.org/a.csv\n")
    monkeypatch.setattr(downloads, "REGISTRY", registry)
    monkeypatch.setattr(downloads.pooch, "retrieve", offline)
    monkeypatch.setenv("RUGBYLAB_DATA", str(tmp_path))
    (tmp_path / "demo").mkdir()
    return tmp_path / "demo" / "a.csv"


def test_a_local_copy_is_used_if_its_checksum_is_right(own):
    own.write_bytes(b"1,2")
    assert downloads.fetch("demo") == [own]
    own.write_bytes(b"1,3")
    with pytest.raises(ValueError, match="not the published file"):
        downloads.fetch("demo")


def test_offline_the_error_says_what_to_download_and_where_to_put_it(own):
    with pytest.raises(downloads.DataUnavailableError) as caught:
        downloads.fetch("demo")
    for advice in ["https://example.org/a.csv", "save it as", "RUGBYLAB_DATA"]:
        assert advice in str(caught.value)
