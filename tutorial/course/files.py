"""Reading a lesson's files, and naming the one at fault."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tutorial.course.model import Problem
from tutorial.course.scenario import Json

SEE_REFERENCE = "Correct it; docs/writing-lessons.md lists every key, block and command."


class BrokenLessonError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


@contextmanager
def blaming(file: Path, where: str = "", remedy: str = SEE_REFERENCE) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        raise BrokenLessonError(Problem(file, f"{where}{': ' if where else ''}{error}.", remedy)) from error


def read_text(file: Path) -> str:
    with blaming(file, remedy="Save it as readable UTF-8 text."):
        return file.read_text(encoding="utf-8-sig")


def read_toml(file: Path) -> dict[str, Json]:
    with blaming(file, "Not valid TOML", "Repair the syntax at that line."):
        return tomllib.loads(read_text(file))


def read_tables(folder: Path) -> tuple[dict[str, Json], dict[str, Path]]:
    """Merge a folder's TOML files, which authors may split as they like, and note where each key was written."""
    merged: dict[str, Json] = {}
    files: dict[str, Path] = {}
    for file in sorted(folder.glob("[!.]*.toml")):
        _merge(merged, read_toml(file), file, files)
    return merged, files


def _merge(merged: dict[str, Json], table: dict[str, Json], file: Path, files: dict[str, Path], at: str = "") -> None:
    """Top-level tables may be spread over files, and so may each language of `conversation`."""
    for key, value in table.items():
        name = f"{at}.{key}" if at else key
        if at in ("", "conversation") and isinstance(value, dict) and isinstance(merged.get(key, {}), dict):
            files.setdefault(name, file)
            _merge(merged.setdefault(key, {}), value, file, files, name)
        elif key in merged:
            raise BrokenLessonError(Problem(file, f"`{name}` is also in {files[name].name}.", "Keep one."))
        else:
            merged[key], files[name] = value, file
