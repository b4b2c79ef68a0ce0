"""A request's tools, system prompt and messages as comparable pieces."""

from typing import NamedTuple

from tutorial.rules.pieces import Piece
from tutorial.rules.request import Block, Message
from tutorial.rules.values import as_object, dig

_MESSAGE_SETTINGS = ("clear_at", "output_config")

Part = tuple[Piece, Block]


class Head:
    """What comes before the messages."""

    def __init__(self, tools: list[Part], system: list[Part]) -> None:
        self.tools = tools
        self.system = system
        self.loaded = [part for part in tools if not is_deferred(part[1])]
        self.deferred = {tool_name(block): (piece, block) for piece, block in tools if is_deferred(block)}
        # For the prefix check, tools are a set.
        self.tool_set = frozenset(piece.loose for piece, _ in self.loaded)
        self.system_text = tuple(piece.loose for piece, _ in system if piece.loose is not None)
        self.key = hash((self.system_text, self.tool_set))


class Prompt(NamedTuple):
    head: Head
    rows: list[list[Part]]  # one for each message


def is_deferred(tool: Block) -> bool:
    if tool.type != "mcp_toolset":
        return tool.raw.get("defer_loading") is True
    overrides = as_object(tool.raw.get("configs")).values()
    deferred_by_default = dig(tool.raw, "default_config", "defer_loading") is True
    return deferred_by_default and not any(dig(config, "defer_loading") is False for config in overrides)


def tool_name(tool: Block) -> str:
    return tool.string("name") or tool.string("mcp_server_name") or tool.type


def parts_of(blocks: list[Block], role: str) -> list[Part]:
    return [(Piece(block.raw, role), block) for block in blocks]


def row_of(message: Message) -> list[Part]:
    role, memo = message.role, message.memo
    if not memo.row:
        memo.row = [(Piece(block.raw, role), block) for block in message.blocks]
    elif memo.row[0][1] is not message.blocks[0]:
        memo.row = [(piece, block) for (piece, _), block in zip(memo.row, message.blocks, strict=True)]
    row = memo.row
    if role == "system":
        # A message's own settings are content too: they stand before its blocks, at index -1.
        settings = {name: message.raw[name] for name in _MESSAGE_SETTINGS if name in message.raw}
        piece = Piece(settings, role)
        if piece.loose is not None:
            return [(piece, Block(settings, message.path, message.index, -1)), *row]
    return row
