"""Checks on a lesson's words and layout."""

import re
from collections.abc import Iterator

from tutorial.course.contents import Place, every, pages_file, place, place_of
from tutorial.course.exercises import Exercise
from tutorial.course.items import Item, Walkthrough
from tutorial.course.model import QUIZ_LENGTH, Course, Lesson, Problem
from tutorial.course.parts import CodePart, ExamplePart, Part, ProsePart, WalkthroughPart, items_in
from tutorial.course.text import Text
from tutorial.rules.catalogue import rules
from tutorial.words import LANGUAGES

_LINK = re.compile(r"\]\(([^)\s]*)")
_CODE = re.compile(r"(`+).*?\1", re.DOTALL)


def translations(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    for file in lesson.folder.glob("pages[-_]*.md"):
        yield Problem(file, "No language has this file.", "Name it like `pages.it.md`.")
    for lang in LANGUAGES if lesson.built_in else lesson.languages:
        for where, text in every(Text, lesson):
            if lang not in text.versions:
                yield where.problem(f"“{text.source(lang)[:40]}” has no translation.", f"Add `{lang}` beside it.")
        for page in lesson.pages:
            where = Place(pages_file(lesson, lang), f"page {page.slug}")
            if lang not in page.versions:
                yield where.problem("It has no translation.", f"Add a page that ends in `{{#{page.slug}}}`.")
            elif _layout(page.parts(lang)) != _layout(page.parts(lesson.languages[0])):
                yield where.problem("Its blocks differ between languages.", "Place the same blocks in the same order.")


def links(lesson: Lesson, course: Course) -> Iterator[Problem]:
    targets = {"site:lab", *(f"rule:{rule}" for rule in rules())}
    for other in course.lessons:
        targets |= {f"lesson:{other.slug}", *(f"lesson:{other.slug}/{page.slug}" for page in other.pages)}
        targets |= {f"lesson:{other.slug}/labs/{lab.name}" for lab in other.labs}
    for where, text in [*every(Text, lesson), *_page_texts(lesson)]:
        for target in _LINK.findall(_CODE.sub("", "\n".join(text.versions.values()))):
            if target not in targets and not target.startswith(("https://", "http://", "mailto:")):
                remedy = "Link to `lesson:SLUG`, `lesson:SLUG/PAGE`, `rule:ID` or a full address."
                yield where.problem(f"The link to `{target}` leads nowhere.", remedy)


def placement(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    parts = _parts(lesson)
    placed = {item for part in parts for item in items_in(part)}
    placed_walkthroughs = {part.walkthrough for part in parts if isinstance(part, WalkthroughPart)}
    things: tuple[Item | Walkthrough, ...] = (*lesson.exercises, *lesson.walkthroughs)
    for thing in things:
        if thing not in placed and thing not in placed_walkthroughs:
            where = place_of(lesson, thing)
            yield where.problem("No page shows it.", f"Place it with `/// {where.table.replace('.', ' | ')}`.")
    uses = {item: item.use for item in lesson.items if isinstance(item, Exercise)}
    for exercise, use in uses.items():
        if use == "retake" and "assessment" not in uses.values():
            remedy = 'Give the lesson an exercise with `use = "assessment"` for it to replace.'
            yield place_of(lesson, exercise).problem("No take asks it.", remedy)
    wholes = {
        "cards": ("card", lesson.cards),
        "framing": ("framing", lesson.framing),
        "quiz": ("question", set(lesson.questions) - placed),
        "takeaways": ("takeaways", lesson.takeaways),
        "sources": ("sources", lesson.sources),
    }
    for kind, (table, contents) in wholes.items():
        if contents and all(part.kind != kind for part in parts):
            yield place(lesson, table).problem("No page shows them.", f"Place them with `/// {kind}`.")


def shape(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    for pair in lesson.framing:
        if not all(re.search("==.+==", words) for words in pair.stronger.versions.values()):
            yield place_of(lesson, pair).problem("No phrase is marked.", "Put `==` around the decisive phrase.")
    for skill in lesson.skills:
        if all(item.skill is not skill for item in (*lesson.questions, *lesson.exercises)):
            yield place(lesson, "skills").problem(f"Nothing tests `{skill.id}`.", "Name it in a question or exercise.")
    if not lesson.built_in:
        return
    for exercise in lesson.exercises:
        if not (exercise.hints and exercise.wrong_repairs):
            yield place_of(lesson, exercise).problem("It offers no help.", "Give it `hints` and a `wrong` repair.")
    needs = {
        "2 to 4 skills": 2 <= len(lesson.skills) <= 4,
        "3 cards or more": len(lesson.cards) >= 3,
        "a walkthrough": lesson.walkthroughs,
        "3 framing pairs or more": len(lesson.framing) >= 3,
        "a bank of 10 questions or more": len(lesson.questions) >= 10,
        "3 exercises or more": len(lesson.exercises) >= 3,
        "objectives, takeaways and sources": lesson.objectives and lesson.takeaways and lesson.sources,
        f"a `first_quiz` of {QUIZ_LENGTH}, or none": len(set(lesson.first_quiz)) in (0, QUIZ_LENGTH),
    }
    for need in (need for need, met in needs.items() if not met):
        yield place(lesson, "lesson").problem("It is incomplete.", f"A built-in lesson needs {need}.")
    for page in lesson.pages:
        if all(isinstance(part, ProsePart) for part in page.parts("en")):
            where = Place(pages_file(lesson, "en"), f"page {page.slug}")
            yield where.problem("There is nothing to do on it.", "Place an example, a check or an exercise.")


def _parts(lesson: Lesson) -> list[Part]:
    return [part for page in lesson.pages for parts in page.versions.values() for part in parts]


def _layout(parts: tuple[Part, ...]) -> list[object]:
    return [_without_caption(part) for part in parts if not isinstance(part, ProsePart)]


def _without_caption(part: Part) -> object:
    if isinstance(part, ExamplePart):
        return part.id, part.code
    return part.id if isinstance(part, CodePart) else part


def _page_texts(lesson: Lesson) -> Iterator[tuple[Place, Text]]:
    for page in lesson.pages:
        for lang, parts in page.versions.items():
            where = Place(pages_file(lesson, lang), f"page {page.slug}")
            yield from ((where, part.text) for part in parts if isinstance(part, ProsePart))
            captions = (part.caption for part in parts if isinstance(part, ExamplePart | CodePart))
            yield from ((where, caption) for caption in captions if caption)
