"""Fetch the public files of the case studies. Nothing is ever uploaded."""

import os
from pathlib import Path

import pooch

REGISTRY = Path(__file__).with_name("public") / "registry.txt"


class DataUnavailableError(OSError):
    """A public file is not on this machine and could not be downloaded."""


def fetch(folder: str) -> list[Path]:
    """Return the files of one public source, checked against their checksums.

    They are looked for first under the folder named by the environment variable
    ``RUGBYLAB_DATA``, which is only read. Others are downloaded once, to a cache.
    """
    files = pooch.create(pooch.os_cache("rugbylab"), base_url="")
    files.load_registry(REGISTRY)
    wanted = [name for name in files.registry if name.startswith(f"{folder}/")]
    return [_fetch_file(n, files.registry[n], files.get_url(n)) for n in wanted]


def _fetch_file(name: str, sha256: str, url: str) -> Path:
    own_folder = os.environ.get("RUGBYLAB_DATA")
    if own_folder and (own := Path(own_folder, name)).is_file():
        if pooch.file_hash(str(own)) != sha256:
            raise ValueError(f"{own} is not the published file. Replace it from {url}")
        return own
    cached = Path(pooch.os_cache("rugbylab"), name)
    try:
        return Path(pooch.retrieve(url, sha256, cached.name, cached.parent))
    except OSError as error:
        raise DataUnavailableError(
            f"Could not download {name}. Connect to the internet, or download {url} "
            f"and save it as {cached}. Or set RUGBYLAB_DATA to a folder that holds "
            f"{name}. {REGISTRY} lists the other files."
        ) from error
