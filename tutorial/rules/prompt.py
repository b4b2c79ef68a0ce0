"""A request's tools, system prompt and messages as comparable fingerprints."""

from typing import NamedTuple

from tutorial.rules.blocks import Block
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.history import Message

_MESSAGE_SETTINGS = ("clear_at", "output_config")

Part = tuple[Fingerprint, Block]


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


def row_of(message: Message) -> list[Part]:
    role, memo = message.role, message.memo
    if not memo.row:
        for block in message.blocks:
            memo.row.append((Fingerprint(block.raw, role), block))
    elif memo.row[0][1] is not message.blocks[0]:
        memo.row = [(fingerprint, block) for (fingerprint, _), block in zip(memo.row, message.blocks, strict=True)]
    row = memo.row
    if role == "system":
        # A message's own settings are content too: they stand before its blocks, at index -1.
        settings = {name: message.raw[name] for name in _MESSAGE_SETTINGS if name in message.raw}
        fingerprint = Fingerprint(settings, role)
        if fingerprint.loose is not None:
            return [(fingerprint, Block(settings, message.path, message.index, -1)), *row]
    return row
