"""A request's messages and turns."""

from bisect import bisect_left
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

from tutorial.rules.blocks import CALL_TYPES, FILE_TYPES, Block, parse_blocks
from tutorial.rules.routine import ROUTINE_TYPES
from tutorial.rules.values import Json, JsonObject

_RESULT_TYPES = frozenset({"tool_result", "tool_search_tool_result"})
_END, _INDEX, _MESSAGE = map(attrgetter, ("end", "index", "message"))


class Memo:
    """What is known of a message wherever it stands. Identical messages share one."""

    __slots__ = ("files", "is_routine", "may_hold_surrogate", "passed_as_message", "passed_as_turn", "serial")
    _serials = count()

    def __init__(self, may_hold_surrogate: bool = True, is_routine: bool = False) -> None:
        self.serial = next(self._serials)
        self.may_hold_surrogate = may_hold_surrogate
        self.is_routine = is_routine  # as `routine` defines it
        self.files: dict[object, Any] | None = None  # what was read from its images and PDFs
        self.passed_as_message: object = None  # the circumstances in which its checks last found nothing
        self.passed_as_turn: object = None


class Message:
    __slots__ = ("blocks", "call_ids", "index", "memo", "raw", "result_ids", "role", "types", "value")

    def __init__(self, value: Json, index: int, memo: Memo) -> None:
        self.memo = memo
        self.value = value
        self.index = index
        raw: JsonObject = value if type(value) is dict else {}
        self.raw = raw
        self.role: str = role if type(role := raw.get("role")) is str else ""
        blocks: list[Block] = []
        self.types: set[str] = set()
        self.call_ids: list[str] = []  # of the calls that it makes, of any type
        self.result_ids: list[Json] = []  # of the calls that its `tool_result` blocks answer
        content = raw.get("content")
        if type(content) is list:
            for item in content:
                blocks.append(block := Block(item, "", index, len(blocks)))
                self.types.add(kind := block.type)
                if kind == "tool_result":
                    self.result_ids.append(item.get("tool_use_id"))
                elif kind in CALL_TYPES:
                    self.call_ids.append(block.string("id"))
        elif blocks := parse_blocks(content, f"messages.{index}.content", index):
            self.types.add("text")
        self.blocks = blocks

    @property
    def content(self) -> Json:
        return self.raw.get("content")

    @property
    def turn_scoped(self) -> bool:
        return self.role == "system" and self.raw.get("clear_at") == "next_user_message"

    @property
    def path(self) -> str:
        return f"messages.{self.index}"


class Turn:
    """Adjacent messages of one role, which the API reads as one."""

    __slots__ = ("blocks", "end", "messages", "number", "role", "routine", "serial", "start", "types")

    def __init__(self, messages: list[Message], number: int) -> None:
        first = messages[0]
        self.messages = messages
        self.number = number  # its place in `Request.turns`
        self.role = first.role
        self.start = first.index
        self.end = first.index + len(messages)
        self.blocks, self.types = first.blocks, first.types
        self.serial: object = first.memo.serial  # tells its content
        self.routine = first if first.memo.is_routine else None  # its only message, if that is a routine one
        if len(messages) > 1:
            self.routine = None
            self.blocks = [block for each in messages for block in each.blocks]
            self.types = {block.type for block in self.blocks}
            self.serial = [each.memo.serial for each in messages]


class History(NamedTuple):
    """The messages, with indexes that spare a rule from walking all of them."""

    messages: list[Message]
    turns: list[Turn]
    system_messages: list[Message]
    by_type: dict[str, list[Block]]  # without the types that a routine message may hold
    marked: list[Block]
    search_results: list[Block]  # results that name tools
    result_files: list[Block]  # the images, documents and search results inside tool results

    @property
    def last_user(self) -> int:
        """The index of the last user message; -1 without one."""
        for turn in reversed(self.turns):
            if turn.role == "user":
                return turn.end - 1
        return -1

    def continued(self, length: int, messages: list[Message]) -> "History":
        """A new history: the first `length` messages of this one, then `messages`."""
        history = _rewind(self, length)
        _add_messages(history, messages)
        _add_turns(history, self.turns)
        return history


EMPTY = History([], [], [], {}, [], [], [])


def shared_turns(old: list[Turn], new: list[Turn], unchanged: int) -> int:
    """How many leading turns are the same in two histories that share `unchanged` messages."""
    number = bisect_left(new, unchanged, key=_END)
    is_whole = number < len(old) and number < len(new) and old[number].end == new[number].end == unchanged
    return number + is_whole


def _rewind(history: History, length: int) -> History:
    """A copy that ends before message `length`. Its turns stop one short: the last may yet grow."""
    return History(
        messages=history.messages[:length],
        turns=history.turns[: bisect_left(history.turns, length, key=_END)],
        system_messages=history.system_messages[: bisect_left(history.system_messages, length, key=_INDEX)],
        by_type={kind: kept for kind, blocks in history.by_type.items() if (kept := _before(blocks, length))},
        marked=_before(history.marked, length),
        search_results=_before(history.search_results, length),
        result_files=_before(history.result_files, length),
    )


def _before(blocks: list[Block], message: int) -> list[Block]:
    if not blocks or blocks[-1].message < message:
        return blocks.copy()
    return blocks[: bisect_left(blocks, message, key=_MESSAGE)]


def _add_messages(history: History, messages: list[Message]) -> None:
    history.messages.extend(messages)
    for message in messages:
        if message.memo.is_routine and message.blocks[-1].marker is None:
            continue
        if message.role == "system":
            history.system_messages.append(message)
        for block in message.blocks:
            if block.type not in ROUTINE_TYPES:
                history.by_type.setdefault(block.type, []).append(block)
            if block.marker is not None:
                history.marked.append(block)
            if block.type in _RESULT_TYPES and type(block.raw.get("content")) is not str:
                if block.tools_found:
                    history.search_results.append(block)
                history.result_files.extend(part for part in block.parts if part.type in FILE_TYPES)


def _add_turns(history: History, earlier: list[Turn]) -> None:
    """Those of `earlier` that hold the same messages in the same place are used again."""
    turns = history.turns
    runs: list[list[Message]] = []
    role = None
    for message in history.messages[turns[-1].end if turns else 0 :]:
        if message.role == role:
            runs[-1].append(message)
        else:
            runs.append([message])
            role = message.role
    for number, run in enumerate(runs, len(turns)):
        is_known = number < len(earlier) and earlier[number].messages == run
        turns.append(earlier[number] if is_known else Turn(run, number))
