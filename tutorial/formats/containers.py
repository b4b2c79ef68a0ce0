"""Files and values that hold many calls become the lines of a log. Each reader is loaded when its form turns up."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

from tutorial.formats.compression import Allowance
from tutorial.formats.errors import ReadError, Unrelated
from tutorial.formats.records import Record, records_in
from tutorial.rules.values import as_list, as_text, dig

if TYPE_CHECKING:
    from tutorial.formats.exchanges import Exchange

_HAR_OPENING = r'\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment|_\w+)"'
_CASSETTE_OPENING = r'(?:(?:---|[#%].*|"?(?:version|recorded_with)"?:.*)?[ \t]*\r?\n)*"?(?:http_)?interactions"?:'
_CASSETTE_KEYS = ("interactions", "http_interactions")
_CLOUDWATCH_KEYS = ("events", "logEvents")
_KEYS = frozenset({"log", "draft", "results", *_CASSETTE_KEYS, *_CLOUDWATCH_KEYS})

Lines = Iterator[Record | ReadError]


def lines_in(stream: IO[str], opening: str, allowance: Allowance, *, is_live: bool) -> Lines:
    """`opening` is the start of the stream, which tells the forms that have a streaming reader of their own."""
    if opening.lstrip().startswith("{"):
        if '"log"' in opening and re.match(_HAR_OPENING, opening):
            from tutorial.formats import har

            return _exchanges(har.entries_in(stream), har.exchange_of, allowance)
    elif "interactions" in opening and re.match(_CASSETTE_OPENING, opening):
        from tutorial.formats import cassettes, yaml_items

        items = cassettes.to_the_cut(yaml_items.items_in(stream, _CASSETTE_KEYS, allowance))
        return _exchanges(items, cassettes.exchange_of, allowance)
    return _opened(records_in(stream, is_live=is_live), allowance)


def _opened(records: Iterable[Record | ReadError], allowance: Allowance) -> Lines:
    for record in records:
        if isinstance(record, Record) and isinstance(record.value, dict) and not _KEYS.isdisjoint(record.value):
            yield from _contents(record, allowance)
        else:
            yield record


def _contents(record: Record, allowance: Allowance) -> Lines:
    value = record.value

    def items(*lists: Any) -> list[Record]:
        return [record._replace(value=item) for each in lists for item in as_list(each)]

    if entries := items(dig(value, "log", "entries")):
        from tutorial.formats import har

        yield from _exchanges(entries, har.exchange_of, allowance)
    elif interactions := [each for each in items(*map(value.get, _CASSETTE_KEYS)) if dig(each.value, "request")]:
        from tutorial.formats import cassettes

        yield from _exchanges(interactions, cassettes.exchange_of, allowance)
    elif value.keys() >= {"draft", "latest", "count"}:
        from tutorial.formats.packed import practice_calls

        calls = practice_calls(value, record.line, allowance)
        yield from [calls] if isinstance(calls, ReadError) else items(calls)
    elif rows := [each for each in map(_query_row, as_list(value.get("results"))) if "@message" in each]:
        yield from items(rows)
    else:
        events = items(*map(value.get, _CLOUDWATCH_KEYS))
        is_export = events and all(isinstance(dig(each.value, "message"), str) for each in events)
        yield from events if is_export and "messages" not in value else [record]


def _query_row(row: Any) -> dict[str, Any]:
    """Of `aws logs get-query-results`."""
    return {as_text(dig(cell, "field")): dig(cell, "value") for cell in as_list(row)}


def _exchanges(
    items: Iterable[Record | ReadError], exchange_of: Callable[[Any], "Exchange"], allowance: Allowance
) -> Lines:
    from tutorial.formats.exchanges import as_line

    yield Unrelated("no-traffic")
    for item in items:
        if isinstance(item, ReadError):
            yield item
        else:
            line = as_line(exchange_of(item.value), item.line, allowance)
            yield line if isinstance(line, ReadError) else item._replace(value=line)
