"""A request as typed values that keep their JSON paths. Any JSON value may sit in any position."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from tutorial.rules.facts import Model
from tutorial.rules.pieces import Piece
from tutorial.rules.values import Json, JsonObject, as_list, as_text, dig

THINKING_TYPES = frozenset({"thinking", "redacted_thinking"})
SIGNED_TYPES = THINKING_TYPES | {"compaction"}
CALL_TYPES = frozenset({"tool_use", "server_tool_use", "mcp_tool_use"})
TOOL_CHANGE_TYPES = frozenset({"tool_addition", "tool_removal"})
# What a client leaves out before a `fallback` block. The model that took over never saw it.
DECLINED_TYPES = THINKING_TYPES | {"connector_text", "tool_use", "server_tool_use"}
MOST_MARKERS = 4
# Fields that often change within a conversation. Only `parameters` and `request` checks may read them.
VOLATILE_FIELDS = frozenset({"system", "metadata", "diagnostics", "max_tokens", "stream", "tool_choice", "container"})
ATTRIBUTION = "x-anthropic-billing-header:"


class Block:
    """A content block, a block of the top-level prompt, or a tool. String content is one text block."""

    __slots__ = ("index", "marker", "message", "path", "raw", "text", "type", "value")

    def __init__(self, value: Json, path: str, message: int, index: int) -> None:
        self.value = value
        self.path = path
        self.message = message  # -1 in `tools` and `system`
        self.index = index
        self.raw: JsonObject = value if type(value) is dict else {}
        kind, text = self.raw.get("type"), self.raw.get("text")
        self.type: str = kind if type(kind) is str else ""
        self.text: str = text if type(text) is str else ""
        self.marker: Json = self.raw.get("cache_control")

    def string(self, field: str) -> str:
        """A field that should be a string; empty when it is missing or something else."""
        value = self.raw.get(field)
        return value if type(value) is str else ""

    @property
    def signature(self) -> str:
        """Of a thinking block or a summary. A redacted block's `data` serves as one."""
        return self.string("signature") or self.string("data")

    @property
    def tools_found(self) -> list[str]:
        """The tools that a result of a tool search refers to."""
        content = self.raw.get("content")
        parts = as_list(content) or as_list(dig(content, "tool_references"))
        names = (as_text(part.get("tool_name")) for part in parts if dig(part, "type") == "tool_reference")
        return list(dict.fromkeys(filter(None, names)))


def is_threshold_summary(block: Block) -> bool:
    """An on-demand summary carries a signature, and a compaction that failed has no content."""
    return block.type == "compaction" and not block.string("signature") and bool(block.raw.get("content"))


def without_attribution(system: list[Block], platform: str) -> list[Block]:
    """`system` as the model gets it. The Claude API strips the attribution block that Claude Code puts first."""
    is_stripped = platform == "claude-api" and system and system[0].text.startswith(ATTRIBUTION)
    return system[1:] if is_stripped and system[0].path != "system" else system


def parse_blocks(content: Json, path: str, message: int = -1) -> list[Block]:
    if type(content) is list:
        return [Block(value, f"{path}.{index}", message, index) for index, value in enumerate(content)]
    if content and type(content) is str:
        return [Block({"type": "text", "text": content}, path, message, 0)]
    return []


class Memo:
    """Work done on a message that holds wherever it stands. Identical messages share one."""

    __slots__ = ("passed_as_message", "passed_as_turn", "row", "serial")
    _serials = count()

    def __init__(self) -> None:
        self.serial = next(self._serials)
        self.row: list[tuple[Piece, Block]] = []  # its blocks as pieces, where it last stood
        self.passed_as_message: object = None  # the circumstances in which its checks last found nothing
        self.passed_as_turn: object = None


class Message:
    __slots__ = ("blocks", "content", "index", "memo", "path", "raw", "role", "types", "value")

    def __init__(self, value: Json, index: int, memo: Memo) -> None:
        self.memo = memo
        self.value = value
        self.index = index
        self.path = f"messages.{index}"
        self.raw: JsonObject = value if type(value) is dict else {}
        self.role = as_text(self.raw.get("role"))
        self.content: Json = self.raw.get("content")
        self.blocks = parse_blocks(self.content, f"{self.path}.content", index)
        self.types = {block.type for block in self.blocks}

    @property
    def turn_scoped(self) -> bool:
        return self.role == "system" and self.raw.get("clear_at") == "next_user_message"


class Turn:
    """Adjacent messages of one role, which the API reads as one."""

    __slots__ = ("blocks", "end", "messages", "number", "role", "start", "types")

    def __init__(self, messages: list[Message], number: int) -> None:
        first = messages[0]
        self.messages = messages
        self.number = number  # its place in `Request.turns`
        self.role = first.role
        self.start = first.index
        self.end = first.index + len(messages)
        alone = len(messages) == 1
        self.blocks: list[Block] = first.blocks if alone else [block for each in messages for block in each.blocks]
        self.types: set[str] = first.types if alone else {block.type for block in self.blocks}


class History(NamedTuple):
    """The messages, with indexes that spare a rule from walking all of them."""

    messages: list[Message]
    turns: list[Turn]
    system_messages: list[Message]
    by_type: dict[str, list[Block]]
    marked: list[Block]
    search_results: list[Block]  # results that name tools
    calls: dict[str, Block]  # the first with each id


class Request(NamedTuple):
    body: JsonObject
    headers: dict[str, str] | None  # names in lower case; None when they were not given
    fragment: bool  # only messages were given, so a missing field is unknown
    batched: bool  # an item of a Message Batch
    platform: str
    model_id: str | None
    model: Model | None  # None for a model that we do not know
    betas: frozenset[str]
    betas_known: bool  # whether a beta that is not in `betas` is known to be missing
    tools: list[Block]
    tool_types: frozenset[str]
    system: list[Block]
    history: History
    size: int  # about the length of the body as compact JSON
    setup: int  # a digest of the fields other than `messages` that are not volatile
    resume: int  # the messages before this index are those of the previous request
    changed: frozenset[str]  # other top-level fields that differ from the previous request's

    @property
    def messages(self) -> list[Message]:
        return self.history.messages

    @property
    def turns(self) -> list[Turn]:
        return self.history.turns

    @property
    def system_messages(self) -> list[Message]:
        return self.history.system_messages

    @property
    def version(self) -> str | None:
        return (self.headers or {}).get("anthropic-version")

    @property
    def has_wait_tool(self) -> bool:
        """With it, a result may say `running` and be followed by more, turns later."""
        return any(kind.startswith("wait_") for kind in self.tool_types)

    @property
    def markers(self) -> list[Block]:
        """The blocks that carry `cache_control`, in the order in which the API reads them."""
        return [block for block in (*self.tools, *self.system) if block.marker is not None] + self.history.marked

    @property
    def threshold_summary(self) -> Block | None:
        """The latest one: the API reads no message content before it."""
        return next(filter(is_threshold_summary, reversed(self.blocks_of("compaction"))), None)

    @property
    def last_cacheable(self) -> Block | None:
        """The block that top-level `cache_control` marks."""
        for message in reversed(self.messages):
            for block in () if message.turn_scoped else reversed(message.blocks):
                if block.type not in THINKING_TYPES and (block.text or block.type != "text"):
                    return block
        return self.system[-1] if self.system else None

    def has_beta(self, *names: str) -> bool | None:
        """Whether one of these betas is sent; None when we cannot know."""
        if not self.betas.isdisjoint(names):
            return True
        return False if self.betas_known else None

    def blocks_of(self, kind: str) -> Sequence[Block]:
        return self.history.by_type.get(kind, ())

    def first_call(self, call_id: str) -> Block | None:
        """The first `tool_use`, `server_tool_use` or `mcp_tool_use` block with this id."""
        return self.history.calls.get(call_id)

    def get(self, *keys: str) -> Json:
        """A field of the body, such as `get("thinking", "type")`, or None."""
        return dig(self.body, *keys)
