"""Parse the requests of a conversation, reusing every message that a recent request had too."""

from bisect import bisect_left
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.envelope import Envelope
from tutorial.rules.request import (
    CALL_TYPES,
    VOLATILE_FIELDS,
    Block,
    History,
    Memo,
    Message,
    Request,
    Turn,
    parse_blocks,
)
from tutorial.rules.sameness import Recent, SeenList, exact_key
from tutorial.rules.values import Json, JsonObject, as_list, as_text, plain

_RESULT_TYPES = frozenset({"tool_result", "tool_search_tool_result"})
_message_of = attrgetter("message")


class Options(NamedTuple):
    """What the caller says about every request."""

    platform: str
    model: str | None
    betas: list[str] | None


class Parser:
    def __init__(self, options: Options, parsed: Recent[Message]) -> None:
        self._platform, self._model, self._betas = options
        self._parsed = parsed
        self._field_keys: dict[str, bytes] = {}
        self._fields: JsonObject = {}
        self._tools: list[Block] = []
        self._tool_types: frozenset[str] = frozenset()
        self._system: list[Block] = []
        self._seen = SeenList()
        self._setup = 0
        self._values: list[Json] = []
        self._history = History([], [], [], {}, [], [], {})

    def has_work_for(self, envelope: Envelope) -> bool:
        """Whether this request has the first message of the last one parsed, or its last but one."""
        messages, values = envelope.body.get("messages"), self._values
        if not isinstance(messages, list | tuple):
            return False
        return values[:1] == list(messages[:1]) or (len(values) > 1 and values[-2] in messages)

    def parse(self, envelope: Envelope) -> Request:
        """The result shares nothing with the envelope's body, which the caller may go on to change."""
        messages = envelope.body.get("messages")
        listed = isinstance(messages, list | tuple)
        changed = self._read_fields(envelope.body)
        resume = self._read_messages(messages if isinstance(messages, list | tuple) else [])
        body = {name: self._fields.get(name) for name in envelope.body}
        if "messages" in body:
            body["messages"] = self._values if listed else plain(messages)
        betas = envelope.betas
        model_id = self._model or as_text(body.get("model")) or None
        return Request(
            body=body,
            headers=envelope.headers,
            fragment=envelope.fragment,
            batched=envelope.batched,
            platform=self._platform,
            model_id=model_id,
            model=facts.find_model(model_id),
            betas=frozenset((betas or []) + (self._betas or [])),
            betas_known=betas is not None or self._betas is not None,
            tools=self._tools,
            tool_types=self._tool_types,
            system=self._system,
            history=self._history,
            size=self._seen.size + sum(map(len, self._field_keys.values())),
            setup=self._setup,
            resume=resume,
            changed=changed,
        )

    def _read_fields(self, body: JsonObject) -> frozenset[str]:
        keys = {name: exact_key(value) for name, value in body.items() if name != "messages"}
        if keys == self._field_keys:
            return frozenset()
        changed = frozenset(name for name in keys | self._field_keys if keys.get(name) != self._field_keys.get(name))
        self._fields = {name: plain(body[name]) if name in changed else self._fields[name] for name in keys}
        self._field_keys = keys
        if not changed <= VOLATILE_FIELDS:
            self._setup = hash(frozenset(item for item in keys.items() if item[0] not in VOLATILE_FIELDS))
        if "tools" in changed:
            self._tools = parse_blocks(as_list(self._fields.get("tools")), "tools")
            self._tool_types = frozenset(tool.type for tool in self._tools)
        if "system" in changed:
            self._system = parse_blocks(self._fields.get("system"), "system")
        return changed

    def _read_messages(self, given: list[Json] | tuple[Json, ...]) -> int:
        resume = self._seen.replace(given)
        self._parsed.make_room(2 * self._seen.size)
        new = list(map(self._message, self._seen.keys[resume:], given[resume:], count(resume)))
        self._values = self._values[:resume] + [message.value for message in new]
        self._history = _extend(_rewind(self._history, resume), new)
        return resume

    def _message(self, key: bytes, given: Json, index: int) -> Message:
        known = self._parsed.get(key)
        if known is None:
            message = Message(plain(given), index, Memo())
        else:
            message = known if known.index == index else Message(known.value, index, known.memo)
        self._parsed.put(key, message)
        return message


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
