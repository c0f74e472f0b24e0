"""Find whose work is whose, in a learning platform's download. Nothing is unpacked."""

import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import localtime

# How each platform names a file. A student chooses only what follows these.
PLATFORMS = [
    # Moodle: Ann Lee_4711_assignsubmission_file/work.ipynb
    r"(?P<name>[^/]+?)_(?P<account>\d+)_assignsubmission_",
    # Blackboard: Coursework_20270001_attempt_2027-03-01-14-05-59_work.ipynb
    r"(?P<account>[^/]+?)_attempt_(?P<attempt>\d{4}(-\d\d){5})",
    # Canvas: leeann_LATE_4711_990001_work-1.ipynb
    r"(?P<name>[^/_\d]+)_((?i:late)_)?(?P<account>\d+)_(?P<attempt>\d+)_",
]
COPY_NUMBER = r"[-(](\d)\)?\.\w+$"  # as in work-1.ipynb or work (2).ipynb
CLUTTER = re.compile(r"(^|/)(\.|__MACOSX/)")
MOST_BYTES = 100_000_000
DEEPEST_ZIP = 3


@dataclass
class Upload:
    """One file, which may be inside a zip. ``cells`` is None unless it's a notebook."""

    path: str
    saved: tuple[int, ...]
    cells: list[dict] | None = None

    def __post_init__(self) -> None:
        found = (re.search(f"(?:^|/){pattern}", self.path) for pattern in PLATFORMS)
        match = next(filter(None, found), None)
        self.platform = match.groupdict() if match else {}
        self.chosen_name = self.path[match.end() :] if match else self.path

    @property
    def order(self) -> tuple:
        """Sort by the platform's record, then by a copy's number, then by date."""
        attempt = int(self.platform.get("attempt", "0").replace("-", ""))
        copy = re.search(COPY_NUMBER, self.path)
        return attempt, int(copy[1]) if copy else 0, self.saved

    def issued_to(self, topic: str) -> list[str]:
        """The IDs whose data files a notebook names."""
        text = "\n".join(cell["source"] for cell in self.cells or [])
        return sorted(set(re.findall(rf"simulated_{topic}_([\w.@-]+?)\.csv", text)))

    def is_late(self, name: str) -> bool:
        """Look for the word Late, other than in the student's own name."""
        rest = self.path.replace(self.platform.get("name", name), "", 1)
        return "late" in _words(rest)


def read_uploads(download: Path) -> list[Upload]:
    """List the files of a folder or a zip, and of any zips inside it."""
    if not download.exists():
        raise ValueError(f"There is no folder or zip file called {download}.")
    top = download if download.is_dir() else download.parent
    paths = sorted(download.rglob("*")) if download.is_dir() else [download]
    uploads: list[Upload] = []
    for path in filter(Path.is_file, paths):
        name, saved = path.relative_to(top).as_posix(), localtime(path.stat().st_mtime)
        if path == download and zipfile.is_zipfile(path):
            uploads += _unzip("", saved[:6], path, depth=1)  # its name is nobody's
        else:
            uploads += _open(name, saved[:6], path.read_bytes(), depth=0)
    return uploads


def sort_by_student(
    uploads: list[Upload], names: dict[str, str], topic: str
) -> tuple[dict[str, list[Upload]], list[Upload]]:
    """Return each student's files, and those that can't be placed.

    Who the platform says uploaded a file comes first, because a copied notebook may
    still have a friend's ID in its name. That ID counts only if the platform's name
    isn't on the class list, and nobody else lays claim to it.
    """
    placed: dict[str, list[Upload]] = defaultdict(list)
    claims: dict[str, list[Upload]] = defaultdict(list)
    unplaced = []
    for upload in uploads:
        uploaders = _uploaders(upload, names)
        among = uploaders or list(names)  # two students may share a name
        named = _ids_in(upload.chosen_name, among)
        named = named or [id for id in upload.issued_to(topic) if id in among]
        if len(uploaders) == 1:
            placed[uploaders[0]].append(upload)
        elif len(named) == 1:
            claims[named[0]].append(upload)
        else:
            unplaced.append(upload)
    for student, files in claims.items():
        accounts = {file.platform.get("account") for file in [*placed[student], *files]}
        if len(accounts - {None}) <= 1:
            placed[student] += files
        else:
            unplaced += files
    return placed, unplaced


def _uploaders(upload: Upload, names: dict[str, str]) -> list[str]:
    top, _, rest = upload.path.partition("/")
    if rest and top in names:  # the lecturer's way to place a file
        return [top]
    if "name" in upload.platform:
        given = "".join(_words(upload.platform["name"]))
        return [id for id, name in names.items() if given in _spellings(name)]
    account = upload.platform.get("account", "").casefold()  # after the task's title
    found = [id for id in names if account.endswith(f"_{id.casefold()}")]
    return sorted(found, key=len)[-1:]


def _ids_in(path: str, ids: list[str]) -> list[str]:
    """Find whole IDs, so not 123 in 1234, nor lee in ann.lee. A folder's come first."""
    spelled = {id.casefold(): id for id in ids}
    any_id = "|".join(map(re.escape, sorted(spelled, key=len, reverse=True)))
    for part in re.sub(COPY_NUMBER, "", path.casefold()).split("/"):
        if found := re.findall(rf"(?<![^\W_])(?:{any_id})(?![^\W_])", part):
            return sorted({spelled[id] for id in found})
    return []


def _words(text: str) -> list[str]:
    """Split text into words, without capitals or accents."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W\d_]+", re.sub("[\u0300-\u036f]", "", plain))


def _spellings(name: str) -> set[str]:
    """Run a name together, with the surname first or last."""
    words = _words(name)
    return {"".join(words[n:] + words[:n]) for n in range(len(words))}


def _open(name: str, saved: tuple, content: bytes, depth: int) -> Iterator[Upload]:
    if CLUTTER.search(name):
        return
    if name.lower().endswith(".zip") and depth < DEEPEST_ZIP:
        yield from _unzip(f"{name}/", saved, io.BytesIO(content), depth + 1)
    else:
        yield Upload(name, saved, _cells(content))


def _unzip(
    name: str, saved: tuple, file: Path | io.BytesIO, depth: int
) -> list[Upload]:
    uploads: list[Upload] = []
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                if not member.is_dir():
                    is_small = member.file_size <= MOST_BYTES
                    content = archive.read(member) if is_small else b""
                    path = name + member.filename
                    uploads += _open(path, member.date_time, content, depth)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):  # or a password
        uploads.append(Upload(name.rstrip("/"), saved))
    return uploads


def _cells(content: bytes) -> list[dict] | None:
    """Keep only the cells' text. Outputs and metadata must not sway the marks."""
    try:
        return [
            {
                "type": cell["cell_type"],
                "source": "".join(cell["source"]).encode(errors="replace").decode(),
                "id": cell.get("id"),
            }
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
