"""A request's tools, system prompt and messages as comparable fingerprints."""

from collections.abc import Sequence
from typing import NamedTuple

from tutorial.rules.blocks import Block
from tutorial.rules.change import Items
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.history import Message

_MESSAGE_SETTINGS = ("clear_at", "output_config")

Part = tuple[Fingerprint, Block]
NO_PART = Fingerprint({}, ""), Block({}, "messages", -1, -1)


class Head:
    """What comes before the messages."""

    def __init__(self, tools: list[Part], system: list[Part]) -> None:
        self.tools = tools
        self.system = system
        self.loaded = [part for part in tools if not part[1].is_deferred]
        self.deferred = {block.name: (fingerprint, block) for fingerprint, block in tools if block.is_deferred}
        # For the prefix check, tools are a set.
        self.tool_set = frozenset(fingerprint.loose for fingerprint, _ in self.loaded)
        self.doubts = {block.name: fingerprint.doubts for fingerprint, block in self.loaded if fingerprint.doubts}
        self.system_text = tuple(fingerprint.loose for fingerprint, _ in system if fingerprint.loose is not None)
        self.key = hash((self.system_text, self.tool_set))


NO_HEAD = Head([], [])


class Prompt(NamedTuple):
    head: Head
    rows: list[list[Part]]  # one for each message


def parts_of(blocks: list[Block], role: str) -> list[Part]:
    return [(Fingerprint(block.raw, role), block) for block in blocks]


def row_of(message: Message, known: list[Part] | None = None) -> list[Part]:
    """`known` is the row of the same message in another place."""
    role, blocks = message.role, message.blocks
    row: list[Part] = []
    if role == "system":
        # A message's own settings are content too: they stand before its blocks, at index -1.
        settings = {name: message.raw[name] for name in _MESSAGE_SETTINGS if name in message.raw}
        if Fingerprint(settings, role).loose is not None:
            blocks = [Block(settings, message.path, message.index, -1), *blocks]
    for block in blocks:
        fingerprint = known[len(row)][0] if known else Fingerprint(block.raw, role, message.memo.is_routine)
        row.append((fingerprint, block))
    return row


def loose_items(parts: list[Part]) -> Items:
    """As the prefix check reads them, so that a serialiser's nulls and a cache marker are no change."""
    read = [part for part in parts if part[0].loose is not None]
    return items_of([fingerprint.loose for fingerprint, _ in read], read)


def items_of(keys: Sequence[object], parts: list[Part]) -> Items:
    return Items(keys, lambda place: (parts[place][1].path, parts[place][1].raw))
