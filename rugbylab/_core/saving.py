"""Write a result without ever replacing somebody's file."""

import itertools
from pathlib import Path


def require_folder(path: str | Path) -> None:
    """Refuse a place to save that isn't there. Call it before any slow work."""
    if not (folder := Path(path).expanduser().parent).is_dir():
        raise FileNotFoundError(
            f"There is no folder {str(folder)!r} to save in. Make it, or name another."
        )


def write_new(path: str | Path, suffix: str, content: bytes) -> Path:
    """Write "name.suffix" or, if that is taken, "name (2).suffix" and so on."""
    require_folder(path)
    path = Path(path).expanduser()
    # Other dots are part of the name, as in "results 14.03.2024".
    name = path.stem if path.suffix.lower() == suffix else path.name
    numbers = itertools.chain([""], (f" ({n})" for n in itertools.count(2)))
    paths = (path.with_name(f"{name}{number}{suffix}") for number in numbers)
    free = next(path for path in paths if not path.exists())
    with free.open("xb") as file:
        file.write(content)
    return free
