"""Finds the lessons, and loads each again only when one of its files has changed."""

import os
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tutorial.course.files import BrokenLessonError
from tutorial.course.lesson_folder import load_lesson, read_library
from tutorial.course.model import Course, Lesson, Problem
from tutorial.course.notation import Library
from tutorial.folders import CONTENT_DIR

BUILT_IN = CONTENT_DIR / "lessons"

Folders = Iterable[str | os.PathLike[str]]
Stamp = tuple[tuple[str, int, int], ...]


def load_course(folders: Folders = ()) -> Course:
    """The built-in lessons, then those of `folders`. Cheap to call: it looks at the files once a second."""
    return _course_during(tuple(os.fspath(folder) for folder in folders), int(time.monotonic()))


def read_course(folders: Folders = ()) -> Course:
    """The course as it is on disk now. Each folder is a lesson, or holds lessons."""
    roots = dict.fromkeys([BUILT_IN, *(Path(folder).expanduser().resolve() for folder in folders if folder)])
    found = {root: _lesson_folders(root) for root in roots}
    lessons = dict.fromkeys(folder for inside in found.values() for folder in inside)
    empty = tuple(root for root, inside in found.items() if not inside)
    return _course(tuple((folder, _stamp(folder)) for folder in lessons), _stamp(BUILT_IN), empty)


@lru_cache(maxsize=4)
def _course_during(folders: tuple[str, ...], _second: int) -> Course:
    return read_course(folders)


@lru_cache(maxsize=4)
def _course(folders: tuple[tuple[Path, Stamp], ...], shared: Stamp, empty: tuple[Path, ...]) -> Course:
    lessons: dict[str, Lesson] = {}
    skipped = [Problem(root, "No lesson is here.", "Name a folder that holds lesson.toml.") for root in empty]
    for folder, stamp in folders:
        loaded = _lesson(folder, stamp, shared)
        if isinstance(loaded, Problem):
            skipped.append(loaded)
        elif loaded.slug in lessons:
            skipped.append(Problem(folder, f"{lessons[loaded.slug].folder} has the same name.", "Rename this folder."))
        else:
            lessons[loaded.slug] = loaded
    ordered = sorted(lessons.values(), key=lambda lesson: (not lesson.built_in, lesson.number))
    return Course(tuple(replace(lesson, number=number) for number, lesson in enumerate(ordered, 1)), tuple(skipped))


@lru_cache(maxsize=64)
def _lesson(folder: Path, _stamp: Stamp, shared: Stamp) -> Lesson | Problem:
    try:
        return load_lesson(folder, _library(shared), built_in=folder.parent == BUILT_IN)
    except BrokenLessonError as error:
        return error.problem


def shared_library() -> Library:
    """The texts and tools that every lesson may use."""
    return _library(_stamp(BUILT_IN))


@lru_cache(maxsize=1)
def _library(_stamp: Stamp) -> Library:
    return read_library(BUILT_IN / "shared.toml")


def _lesson_folders(root: Path) -> list[Path]:
    """A folder with pages counts even without its lesson.toml, so that the check can say what it lacks."""
    inside = sorted({file.parent for name in ("lesson.toml", "pages.*.md") for file in root.glob(f"*/{name}")})
    return [root] if (root / "lesson.toml").exists() else inside


def _stamp(folder: Path) -> Stamp:
    stamps = []
    for file in sorted([*folder.glob("[!.]*.*"), *folder.glob("labs/*/[!.]*.*"), *folder.glob("recipes/[!.]*.*")]):
        try:
            status = file.stat()
        except OSError:  # an editor is replacing it; the next look will see it
            continue
        stamps.append((file.name, status.st_mtime_ns, status.st_size))
    return tuple(stamps)
