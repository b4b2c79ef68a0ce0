"""Turn a log's entry into a request, redoing only what differs from the entry before it."""

from bisect import bisect_left
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.log import Field, LogEntry, LoggedMessage
from tutorial.rules.prompt import Part, Prompt, row_of
from tutorial.rules.request import CALL_TYPES, VOLATILE_FIELDS, Block, History, Message, Request, Turn
from tutorial.rules.values import Json, as_text, shared_length

_RESULT_TYPES = frozenset({"tool_result", "tool_search_tool_result"})
_message_of = attrgetter("message")


class Options(NamedTuple):
    """What the caller says about every request."""

    platform: str
    model: str | None
    betas: list[str] | None


class Parser:
    def __init__(self, options: Options) -> None:
        self._platform, self._model, self._betas = options
        self._fields: dict[str, Field] = {}
        self._logged: list[LoggedMessage] = []
        self._values: list[Json] = []
        self._rows: list[list[Part]] = []
        self._history = History([], [], [], {}, [], [], {})

    def parse(self, entry: LogEntry) -> tuple[Request, Prompt]:
        envelope, fields, setup = entry.envelope, entry.fields, entry.setup
        changed = frozenset(name for name in fields | self._fields if fields.get(name) is not self._fields.get(name))
        self._fields = fields
        resume = self._read_messages(entry.messages)
        is_listed = "messages" in envelope.body and "messages" not in fields
        betas = envelope.betas
        model_id = self._model or as_text(envelope.body.get("model")) or None
        request = Request(
            body=envelope.body | {"messages": self._values} if is_listed else envelope.body,
            headers=envelope.headers,
            fragment=envelope.fragment,
            batched=envelope.batched,
            platform=self._platform,
            model_id=model_id,
            model=facts.find_model(model_id),
            betas=frozenset((betas or []) + (self._betas or [])),
            betas_known=betas is not None or self._betas is not None,
            tools=setup.tools,
            tool_types=frozenset(tool.type for tool in setup.tools),
            system=setup.system,
            history=self._history,
            size=entry.size,
            setup=hash(frozenset((name, each.key) for name, each in fields.items() if name not in VOLATILE_FIELDS)),
            resume=resume,
            changed=changed - {"messages"},
        )
        return request, Prompt(setup.head, self._rows)

    def _read_messages(self, logged: list[LoggedMessage]) -> int:
        resume = shared_length(logged, self._logged)
        new = [message.at(index) for index, message in enumerate(logged[resume:], resume)]
        self._logged = logged
        self._values = self._values[:resume] + [message.value for message in new]
        self._rows = self._rows[:resume] + list(map(row_of, new))
        self._history = _extend(_rewind(self._history, resume), new)
        return resume


def _rewind(history: History, length: int) -> History:
    """A copy that ends before message `length`. Its turns stop one short: the last may yet grow."""
    calls = history.calls.copy()
    for kind in CALL_TYPES:
        for block in reversed(history.by_type.get(kind, ())):
            if block.message < length:
                break
            if calls.get(block.string("id")) is block:
                del calls[block.string("id")]
    return History(
        messages=history.messages[:length],
        turns=history.turns[: bisect_left(history.turns, length, key=attrgetter("end"))],
        system_messages=history.system_messages[
            : bisect_left(history.system_messages, length, key=attrgetter("index"))
        ],
        by_type={kind: kept for kind, blocks in history.by_type.items() if (kept := _before(blocks, length))},
        marked=_before(history.marked, length),
        search_results=_before(history.search_results, length),
        calls=calls,
    )


def _before(blocks: list[Block], message: int) -> list[Block]:
    return blocks[: bisect_left(blocks, message, key=_message_of)]


def _extend(history: History, messages: list[Message]) -> History:
    history.messages.extend(messages)
    by_type, turns = history.by_type, history.turns
    for message in messages:
        if message.role == "system":
            history.system_messages.append(message)
        for block in message.blocks:
            by_type.setdefault(block.type, []).append(block)
            if block.marker is not None:
                history.marked.append(block)
            if block.type in CALL_TYPES:
                history.calls.setdefault(block.string("id"), block)
            elif block.type in _RESULT_TYPES and type(block.raw.get("content")) is not str and block.tools_found:
                history.search_results.append(block)
    for _, run in groupby(history.messages[turns[-1].end if turns else 0 :], attrgetter("role")):
        turns.append(Turn(list(run), len(turns)))
    return history
