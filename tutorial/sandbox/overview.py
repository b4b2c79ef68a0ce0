"""The list on which a log of many conversations opens: what to fix first, and a way into each conversation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from tutorial.builder.blocks import NAME_LENGTH
from tutorial.builder.text import excerpt
from tutorial.builder.verdicts import Note, note_of
from tutorial.formats.phrases import counted
from tutorial.formats.priorities import Priority, by_urgency, other_advice, priorities, tally
from tutorial.formats.verdicts import Mark, overall
from tutorial.rules import Report, RequestReport
from tutorial.sandbox.recorded import record_notes
from tutorial.sandbox.timeline import FOLD_ABOVE
from tutorial.site.language import language

MOST_CAUSES = 20
MOST_LINKS = 5  # to the conversations of one cause


@dataclass(frozen=True, slots=True)
class Link:
    name: str  # of the conversation
    place: int  # of the request on which it opens
    mark: Mark


@dataclass(frozen=True, slots=True)
class Item:
    priority: Priority
    note: Note
    links: list[Link]  # the example first


@dataclass(frozen=True, slots=True)
class Overview:
    tally: str
    record_notes: list[str]  # on the whole log
    groups: dict[str, list[Item]]  # by heading
    unlisted: str
    advice: list[tuple[str, int]]
    conversations: list[Link]


def overview_of(results: Sequence[RequestReport]) -> Overview | None:
    """None for one conversation, and for a few sound requests, which the timeline shows together."""
    if len({result.conversation for result in results}) < 2:
        return None
    lang = language()
    ranked = priorities(results, lang)
    if not ranked and len(results) <= FOLD_ABOVE:
        return None
    listed = sorted(by_urgency(ranked)[:MOST_CAUSES], key=attrgetter("number"))
    hidden = len(ranked) - len(listed)
    faulty = [place for place, result in enumerate(results) if overall(result, lang).tone != "ok"]
    return Overview(
        tally(results, lang),
        record_notes(Report(list(results))),
        {name: [_item(results, each) for each in group] for name, group in groupby(listed, attrgetter("group"))},
        counted("more-causes", hidden, lang) if hidden else "",
        other_advice(results),
        [_link(results, place) for place in _first_of_each(results, [*faulty, *range(len(results))])],
    )


def _item(results: Sequence[RequestReport], priority: Priority) -> Item:
    cause = priority.cause
    places = _first_of_each(results, [number - 1 for number in (cause.example_request, *cause.requests)])
    return Item(priority, note_of(cause.example, language()), [_link(results, place) for place in places[:MOST_LINKS]])


def _first_of_each(results: Sequence[RequestReport], places: Sequence[int]) -> list[int]:
    first: dict[str, int] = {}
    for place in places:
        first.setdefault(results[place].conversation, place)
    return list(first.values())


def _link(results: Sequence[RequestReport], place: int) -> Link:
    return Link(excerpt(results[place].shown_conversation, NAME_LENGTH), place, overall(results[place], language()))
