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
    ``RUGBYLAB_DATA``, which is only read. Others are downloaded once, to a cache,
    with up to three tries.
    """
    files = pooch.create(pooch.os_cache("rugbylab"), base_url="", retry_if_failed=2)
    files.load_registry(REGISTRY)
    wanted = [name for name in files.registry if name.startswith(f"{folder}/")]
    return [_fetch_file(files, name) for name in wanted]


def _fetch_file(files: pooch.Pooch, name: str) -> Path:
    url = files.get_url(name)
    own_folder = os.environ.get("RUGBYLAB_DATA")
    if own_folder and (own := Path(own_folder, name)).is_file():
        if pooch.file_hash(str(own)) != files.registry[name]:
            raise ValueError(f"{own} is not the published file. Replace it from {url}")
        return own
    try:
        return Path(files.fetch(name))
    except (OSError, ValueError) as error:
        cause = (
            "Check the internet connection and the disk"
            if isinstance(error, OSError)
            else "What arrived has the wrong checksum, as a network's sign-in page "
            "would. Sign in or try another network"
        )
        raise DataUnavailableError(
            f"Could not download {name}. {cause}, or download {url} and save it as "
            f"{files.abspath / name}. Or set RUGBYLAB_DATA to a folder that holds "
            f"{name}. {REGISTRY} lists the other files."
        ) from error
