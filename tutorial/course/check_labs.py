"""Prove a lab by running its code. Only `midturn lessons` and the tests do: the server runs no lab's code."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from tutorial.course.contents import place_of
from tutorial.course.labs import Lab
from tutorial.course.model import Lesson, Problem
from tutorial.labs import Result, play, runner
from tutorial.labs.node import NodeError, node_runner
from tutorial.rules.values import Json, JsonObject

RunCode = Callable[[str, JsonObject], Json]


def lab_problems(lesson: Lesson) -> Iterator[Problem]:
    for lab in lesson.labs:
        where = place_of(lesson, lab)
        for language in lab.solution:
            try:
                with code_runner(language, lesson.folder) as run:
                    found = list(disproofs(lab, language, run, seeds=(0, 1)))
            except NodeError as error:
                found = [(str(error), "Install Node, or leave out the lab's TypeScript.")]
            yield from (where.problem(f"In {language}: {problem}", remedy) for problem, remedy in found)


@contextmanager
def code_runner(language: str, folder: Path) -> Iterator[RunCode]:
    if language == "python":
        yield lambda code, job: json.loads(runner.run_code(code, json.dumps(job)))
    else:
        with node_runner(folder / "builder.ts") as run:
            yield run


def disproofs(lab: Lab, language: str, run: RunCode, seeds: Iterable[int]) -> Iterator[tuple[str, str]]:
    """Each way in which the lab is not as it claims, with a remedy."""
    starter, solution = (partial(run, code[language]) for code in (lab.starter, lab.solution))
    for seed in seeds:
        if not (result := play(lab.suite, seed, solution)).passed:
            yield f"The solution {_told(result)}", "Correct the solution."
        if not (result := play(replace(lab.suite, runs=1), seed, starter)).passed:
            yield f"On the happy path, the starter {_told(result)}", "Let it handle a conversation with no bad timing."
        if not lab.starter_symptom.shows_in(result := play(lab.suite, seed, starter)):
            yield f"The starter {_told(result)}", "It must fail as `starter_fails` says."
        elif mistake := lab.mistake(result):
            yield f"The starter gets the feedback of wrong.{mistake.name}.", "Narrow its `when`."
        for mistake in lab.mistakes:
            if lab.mistake(result := play(lab.suite, seed, partial(run, mistake.code[language]))) is not mistake:
                yield f"wrong.{mistake.name} {_told(result)}", "Its `when`, and no earlier one, must match that."


def _told(result: Result) -> str:
    story = result.story
    return f"fails with the tags `{' '.join(sorted(story.tags))}`. {story.problem('en')}" if story else "passes."
