"""`midturn lessons`: check lessons while you write them."""

import argparse
from pathlib import Path
from statistics import median

from tutorial.course import versions
from tutorial.course.check_labs import lab_problems
from tutorial.course.guessing import TOLERANCE, guessing_scores, word_cues
from tutorial.course.loading import BUILT_IN, read_course
from tutorial.course.model import Lesson
from tutorial.course.parts import ProsePart
from tutorial.course.validation import lesson_problems
from tutorial.words import LANGUAGES

FEWEST_TO_JUDGE = 10  # with fewer questions, a single one moves a score by more than the tolerance


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, help="a lesson, or a folder of lessons (default: built-in)")
    parser.add_argument(
        "--keep-versions", action="store_true", help="before you reword: let earlier answers go on counting"
    )


def run(args: argparse.Namespace) -> int:
    folders = [folder.expanduser().resolve() for folder in args.folders] or [BUILT_IN]
    course = read_course(folders)
    shared = BUILT_IN / "shared.toml"
    found = [problem for problem in course.skipped if problem.file == shared or _inside(problem.file, folders)]
    lessons = [lesson for lesson in course.lessons if _inside(lesson.folder, folders)]
    for lesson in lessons:
        print(*_summary(lesson), sep="\n")
        found += [*lesson_problems(lesson, course), *lab_problems(lesson)]
        if args.keep_versions:
            file = lesson.folder / versions.FILE
            file.write_text(versions.as_toml([*lesson.items, *lesson.labs]), encoding="utf-8")
    for lang in LANGUAGES:
        for cue in word_cues([item for lesson in lessons if lang in lesson.languages for item in lesson.items], lang):
            counts = f"{cue.right} of {cue.options} options are right, against {cue.expected:.1f} by chance"
            print(f"\n{lang}: “{cue.phrase}” gives the answer away: {counts}\n  {', '.join(cue.questions)}")
    for problem in dict.fromkeys(found):
        print(f"\n{problem.file}\n  {problem.problem}\n  {problem.remedy}")
    print(f"\nProblems: {len(set(found))}")
    return 1 if found else 0


def _inside(path: Path, folders: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _summary(lesson: Lesson) -> list[str]:
    counts = f"pages {len(lesson.pages)}, questions {len(lesson.questions)}, exercises {len(lesson.exercises)}"
    lines = [f"{lesson.slug}: {counts}"]
    for lang in lesson.languages:
        prose = [[part for part in page.parts(lang) if isinstance(part, ProsePart)] for page in lesson.pages]
        words = [sum(len(part.text.plain(lang).split()) for part in parts) for parts in prose if parts]
        scores = guessing_scores(lesson.items, lang)
        tolerance = TOLERANCE if len(lesson.questions) >= FEWEST_TO_JUDGE else 100
        habits = [
            f"{habit} {score:.0f}%{' (far from chance)' if abs(score - scores['chance']) > tolerance else ''}"
            for habit, score in scores.items()
        ]
        lines.append(", ".join([f"  {lang}: median {median(words or [0]):.0f} words a page", *habits]))
    return lines
