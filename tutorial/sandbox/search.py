"""Search across lessons, rules, glossary and models. Questions and their answers are never indexed."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from markupsafe import Markup

from tutorial.course import Course, Lesson, Part, Text
from tutorial.course.parts import ExamplePart, ProsePart, TakeawaysPart, WalkthroughPart
from tutorial.rules import facts
from tutorial.rules.catalogue import rules
from tutorial.rules.explain import explain
from tutorial.site.jinja import url
from tutorial.site.language import language, per_language

Kind = Literal["lesson", "rule", "term", "model"]

MOST_HITS = 30
MOST_TERMS = 12
WORDS_WITHIN = 2000  # characters of a query; an error is looked for in all of it
EXCERPT = 200  # characters
# Markdown's own marks. Rendering every page just to strip it again would make the first search slow.
_MARKDOWN = re.compile(r"^(?:///|```|#+ |- |\|[-:| ]+$)\w*|\]\([^)\s]*\)|\*\*|==|[`|\[\]]", re.MULTILINE)


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFD", chr(code).lower())[0]
        return self.setdefault(code, plain if plain.isalnum() else " ") if code < 0x3000 else plain


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower case, without accents, and with a space for any punctuation. Each character keeps its position."""
    return text.translate(_FOLDING)


@dataclass(frozen=True)
class Document:
    kind: Kind
    url: str
    title: str  # with `backticks` around API names
    place: str
    text: str

    @cached_property
    def searched(self) -> tuple[str, str]:
        """The title and the whole, as words with one space around each."""
        title, text = (" ".join(fold(words).split()) for words in (self.title, self.text))
        return f" {title} ", f" {title} {text} "


class Hit(NamedTuple):
    document: Document
    excerpt: Markup
    explains_error: bool = False


def search(course: Course, query: str) -> list[Hit]:
    """The rules behind a pasted error; otherwise what holds every word or, failing that, most of them."""
    documents = _documents(course)
    words = fold(unicodedata.normalize("NFC", query[:WORDS_WITHIN])).split()[:MOST_TERMS]
    terms = list(dict.fromkeys(map(_term, words)))
    behind = [documents[url("sandbox:rule", rule)] for rule in explain(query)]
    held = [(sum(term in each.searched[1] for term in terms), each) for each in documents.values()]
    most = max(count for count, _ in held)
    needed = len(terms) if behind else max(most, len(terms) // 2 + 1)
    found = [each for count, each in held if count >= needed and each not in behind]
    found.sort(key=lambda each: -_relevance(each, terms, " ".join(words)))
    hits = [Hit(each, _excerpt(each.text, []), explains_error=True) for each in behind]
    return hits + [Hit(each, _excerpt(each.text, terms)) for each in found[:MOST_HITS]]


def _term(word: str) -> str:
    """A word matches from its start and without its plural ending; a number or a short word matches whole."""
    if len(word) < 3 or word.isdecimal():
        return f" {word} "
    return f" {word[:-1] if len(word) > 4 and word[-1] in 'saeio' else word}"


def _relevance(document: Document, terms: list[str], phrase: str) -> float:
    title, whole = document.searched
    in_title = sum(term in title for term in terms) / len(terms)
    mentions = sum(min(whole.count(term), 5) for term in terms) / len(terms)
    as_phrase = 8 * (f" {phrase}" in title) + 8 * (title == f" {phrase} ") + 8 * (f" {phrase}" in whole)
    return 10 * in_title + mentions + as_phrase


def _excerpt(text: str, terms: list[str]) -> Markup:
    """The stretch of the text that holds most of the terms, with each one marked."""
    pattern = "|".join(rf"\b{term.strip()}" + (r"\b" if term.endswith(" ") else r"\w*") for term in terms)
    spans = [match.span() for match in re.finditer(pattern, fold(text))] if terms else []
    starts = [start for start, _ in spans[:40]]
    first = max(starts, key=lambda at: len({text[a:b] for a, b in spans if at <= a < at + EXCERPT // 2}), default=0)
    start = text.rfind(" ", 0, max(first - 40, 0)) + 1
    end = text.find(" ", start + EXCERPT) % (len(text) + 1)
    pieces, at = [Markup("… ") if start else Markup()], start
    for left, right in spans:
        if start <= left and right <= end:
            pieces.append(Markup("{}<mark>{}</mark>").format(text[at:left], text[left:right]))
            at = right
    return Markup().join([*pieces, text[at:end], " …" if end < len(text) else ""])


@per_language
def _documents(course: Course) -> dict[str, Document]:
    lang = language()
    in_lessons = (document for lesson in course.lessons for document in _lesson_documents(lesson, lang))
    return {document.url: document for document in (*in_lessons, *_rule_documents(lang), *_model_documents())}


def _lesson_documents(lesson: Lesson, lang: str) -> Iterator[Document]:
    def plain(*texts: Text) -> str:
        return " ".join(_MARKDOWN.sub("", " \n".join(text.source(lang) for text in texts)).split())

    name = lesson.title.source(lang)
    yield Document("lesson", url("learning:lesson", lesson.slug), name, "", plain(lesson.summary, *lesson.objectives))
    for card in lesson.cards:
        address = f"{url('sandbox:glossary')}#{card.id}"
        yield Document("term", address, card.term.source(lang), name, plain(card.definition))
    for page in lesson.pages:
        text = plain(*(text for part in page.parts(lang) for text in _teaching(part)))
        yield Document("lesson", url("learning:page", lesson.slug, page.slug), page.title.source(lang), name, text)


def _teaching(part: Part) -> list[Text]:
    match part:
        case ProsePart(text=text) | ExamplePart(caption=Text() as text):
            return [text]
        case WalkthroughPart(walkthrough=walkthrough):
            return [step.text for step in walkthrough.steps]
        case TakeawaysPart(takeaways=takeaways):
            return list(takeaways)
    return []


def _rule_documents(lang: str) -> Iterator[Document]:
    for rule in rules().values():
        text = " ".join(filter(None, [rule.why(lang), rule.api_error, rule.error_code, rule.id])).replace("`", "")
        yield Document("rule", url("sandbox:rule", rule.id), rule.title(lang), f"`{rule.id}`", text)


def _model_documents() -> Iterator[Document]:
    table = url("sandbox:models")
    for model in facts.models().values():
        spellings = dict.fromkeys(platform.spell(model.id) for platform in facts.platforms().values())
        yield Document("model", f"{table}#{model.id}", model.name, "", " · ".join(spellings))
    for feature, headers in facts.betas().items():
        yield Document("model", f"{table}#beta-{feature}", f"`{headers[0]}`", "`anthropic-beta`", " · ".join(headers))
    for platform in facts.platforms().values():
        yield Document("model", f"{table}#{platform.id}", platform.name, "", platform.id)
