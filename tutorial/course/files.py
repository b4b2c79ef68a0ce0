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
        for key, value in read_toml(file).items():
            mergeable = isinstance(value, dict) and isinstance(merged.get(key, {}), dict)
            for name in [f"{key}.{inner}" for inner in value] if mergeable else [key]:
                if name in files:
                    raise BrokenLessonError(Problem(file, f"`{name}` is also in {files[name].name}.", "Keep one."))
                files[name] = file
            files.setdefault(key, file)
            merged[key] = {**merged.get(key, {}), **value} if mergeable else value
    return merged, files
