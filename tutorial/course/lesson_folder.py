"""One folder becomes one lesson, or raises BrokenLessonError with the file at fault."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from tutorial.course import parts, schema
from tutorial.course.assembly import Assembler, text
from tutorial.course.files import BrokenLessonError, blaming, read_tables, read_text, read_toml
from tutorial.course.items import Item, Skill
from tutorial.course.labs import Lab
from tutorial.course.model import QUIZ_LENGTH, Lesson, Page, Problem
from tutorial.course.notation import Library
from tutorial.course.pages import parse_pages
from tutorial.course.questions import Question
from tutorial.course.recipes import read_recipes
from tutorial.course.script import Scripts
from tutorial.course.text import Text
from tutorial.rules.facts.tables import source as known_source
from tutorial.words import LANGUAGES


def read_library(file: Path) -> Library:
    with blaming(file):
        shared = msgspec.convert(read_toml(file), schema.Shared)
    return Library(shared.texts, shared.tools, shared.conversation)


def load_lesson(folder: Path, shared: Library, *, built_in: bool) -> Lesson:
    slug, main = folder.name, folder / "lesson.toml"
    with blaming(folder, "The folder's name", "Rename it with lower-case letters, digits and hyphens."):
        msgspec.convert(slug, schema.Name)
    if not main.is_file():
        raise BrokenLessonError(Problem(main, "The folder has pages, but not this file.", "Add it, or check its name."))
    tables, files = read_tables(folder)
    with blaming(next((files[key] for key in tables if key not in schema.Lesson.__struct_fields__), main)):
        source = msgspec.convert(tables, schema.Lesson)
        skills = {name: Skill(f"{slug}.{name}", slug, text(words)) for name, words in source.skills.items()}

    # A team's lesson in one language would otherwise show a translated prompt above its own words.
    shared = shared if source.conversation else replace(shared, conversations={})
    library = shared.extended(Library(source.texts, source.tools, source.conversation))
    assembler = Assembler(slug, Scripts(source.scenario, library), skills, source.version)
    scenarios, walkthroughs = {}, []
    for name in source.scenario:
        with blaming(files[f"scenario.{name}"], f"scenario.{name}"):
            scenarios[name] = assembler.scripts.named(name)
    for name, table in source.walkthrough.items():
        with blaming(files[f"walkthrough.{name}"], f"walkthrough.{name}"):
            walkthroughs.append(assembler.walkthrough(name, table))
    items = _items(source, assembler, files)
    labs: list[Lab] = []
    for name, table in source.lab.items():
        with blaming(files[f"lab.{name}"], f"lab.{name}"):
            if name in items:
                raise ValueError("another item of this lesson has the same name")
            labs.append(assembler.lab(name, table, folder / "labs" / name))
    recipes = _recipes(source, folder, files)

    with blaming(main):
        lesson = Lesson(
            slug=slug,
            number=source.order,
            folder=folder,
            built_in=built_in,
            languages=tuple(lang for lang in LANGUAGES if (folder / f"pages.{lang}.md").is_file()),
            title=text(source.title),
            summary=text(source.summary),
            stated_minutes=source.minutes,
            objectives=tuple(map(text, source.objectives)),
            takeaways=tuple(map(text, source.takeaways)),
            sources=tuple(_source(entry, source) for entry in source.sources),
            skills=tuple(skills.values()),
            pages=(),
            scenarios=scenarios,
            walkthroughs=tuple(walkthroughs),
            items=tuple(items.values()),
            labs=tuple(labs),
            first_quiz=tuple(_bank_question(items, name) for name in source.first_quiz),
            files=files,
            recipes=recipes,
        )
    return replace(lesson, pages=_pages(lesson, source.teaches))


def _items(source: schema.Lesson, assembler: Assembler, files: Mapping[str, Path]) -> dict[str, Item]:
    items: dict[str, Item] = {}
    for kind in ("card", "framing", "question", "exercise"):
        for name, table in getattr(source, kind).items():
            with blaming(files[f"{kind}.{name}"], f"{kind}.{name}"):
                if name in items:
                    raise ValueError("another item of this lesson has the same name")
                items[name] = getattr(assembler, kind)(name, table)
    return items


def _recipes(source: schema.Lesson, folder: Path, files: Mapping[str, Path]) -> tuple[parts.RecipePart, ...]:
    recipes = []
    for name, table in source.recipe.items():
        with blaming(files[f"recipe.{name}"], f"recipe.{name}"):
            recipes += read_recipes(folder / "recipes" / name, table)
    return tuple(recipes)


def _bank_question(items: Mapping[str, Item], name: str) -> Question:
    question = items.get(name)
    if not isinstance(question, Question) or question.use != "lesson":
        raise ValueError(f"`first_quiz` names `{name}`, which is no question of the bank")
    return question


def _source(entry: str | schema.Source, lesson: schema.Lesson) -> parts.Source:
    if lesson.checked is None:
        raise ValueError("`sources` needs `checked`, the date on which you read them")
    if not isinstance(entry, str):
        return parts.Source(entry.title, entry.url, lesson.checked, text(entry.note) if entry.note else None)
    try:
        known = known_source(entry)
    except KeyError:
        raise ValueError(f"source `{entry}` is unknown: write it as {{ title = ..., url = ... }}") from None
    return parts.Source(known.title, known.url, lesson.checked)


def _placeable(lesson: Lesson) -> dict[str, parts.Part]:
    placeable: dict[str, parts.Part] = {
        "takeaways": parts.TakeawaysPart(lesson.takeaways),
        "sources": parts.SourcesPart(lesson.sources),
    }
    wholes: list[tuple[parts.Part, object]] = [
        (parts.CardsPart(lesson.cards), lesson.cards),
        (parts.FramingPart(lesson.framing), lesson.framing),
        (parts.QuizPart(min(len(lesson.questions), QUIZ_LENGTH)), lesson.questions),
    ]
    placeable.update({part.kind: part for part, contents in wholes if contents})
    for name, scenario in lesson.scenarios.items():
        placeable[f"example | {name}"] = parts.ExamplePart(f"{lesson.slug}.{name}", scenario, code=True)
        placeable[f"strip | {name}"] = parts.ExamplePart(f"{lesson.slug}.{name}", scenario, code=False)
    for walkthrough in lesson.walkthroughs:
        placeable[f"walkthrough | {walkthrough.id.rpartition('.')[2]}"] = parts.WalkthroughPart(walkthrough)
    placeable.update({f"check | {question.name}": parts.CheckPart(question) for question in lesson.questions})
    placeable.update({f"exercise | {exercise.name}": parts.ExercisePart(exercise) for exercise in lesson.exercises})
    placeable.update({f"recipe | {each.file.name} {each.name}".strip(): each for each in lesson.recipes})
    return placeable


def _pages(lesson: Lesson, teaches: Mapping[str, list[str]]) -> tuple[Page, ...]:
    placeable, versions = _placeable(lesson), {}
    for lang in lesson.languages or LANGUAGES[:1]:
        file = lesson.folder / f"pages.{lang}.md"
        with blaming(file, remedy="Write the lesson's pages there."):
            file.stat()
        with blaming(file):
            versions[lang] = parse_pages(read_text(file), lang, placeable, lesson.labs)
    slugs = dict.fromkeys(slug for pages in versions.values() for slug in pages)
    with blaming(lesson.files.get("teaches", lesson.folder)):
        if unknown := sorted(teaches.keys() - slugs):
            raise ValueError(f"`teaches` names the page `{unknown[0]}`, which does not exist")
    return tuple(
        Page(
            slug,
            lesson.slug,
            Text({lang: pages[slug].title for lang, pages in versions.items() if slug in pages}),
            {lang: pages[slug].parts for lang, pages in versions.items() if slug in pages},
            tuple(teaches.get(slug, ())),
            any(pages[slug].optional for pages in versions.values() if slug in pages),
        )
        for slug in slugs
    )
