"""Fetching public files, from a small server on this machine."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rugbylab.data import downloads


@pytest.fixture
def replies(tmp_path, monkeypatch):
    """What the server sends to each request in turn. At None, it hangs up."""
    replies = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if body := replies.pop(0):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        checksum = hashlib.sha256(b"1,2").hexdigest()
        line = f"demo/a.csv {checksum} http://127.0.0.1:{server.server_port}/a.csv"
        monkeypatch.setattr(downloads, "REGISTRY", tmp_path / "registry.txt")
        downloads.REGISTRY.write_text(line, encoding="utf-8")
        monkeypatch.setattr(downloads.pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.setattr(time, "sleep", lambda _: None)
        monkeypatch.setenv("RUGBYLAB_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield replies
        server.shutdown()


def test_a_local_copy_is_used_if_its_checksum_is_right(replies, tmp_path):
    own = tmp_path / "demo" / "a.csv"
    own.parent.mkdir()
    own.write_bytes(b"1,2")
    assert downloads.fetch("demo") == [own]
    own.write_bytes(b"1,3")
    with pytest.raises(ValueError, match="not the published file"):
        downloads.fetch("demo")


def test_a_failed_download_is_tried_again_and_a_good_one_is_kept(replies):
    replies += [None, b"1,", b"1,2"]
    for _ in range(2):
        assert [path.read_bytes() for path in downloads.fetch("demo")] == [b"1,2"]


@pytest.mark.parametrize(
    ("reply", "cause"), [(None, "internet"), (b"<p>Sign in</p>", "wrong checksum")]
)
def test_the_error_says_what_to_download_and_where_to_put_it(
    replies, tmp_path, reply, cause
):
    replies += [reply] * 3
    with pytest.raises(downloads.DataUnavailableError) as caught:
        downloads.fetch("demo")
    for advice in [cause, "/a.csv and save it as", "RUGBYLAB_DATA"]:
        assert advice in str(caught.value)
    assert not list(tmp_path.glob("cache/demo/*"))
