"""Content blocks and tools as typed values that keep their paths. Any JSON value may sit in any position."""

from tutorial.rules.values import Json, JsonObject, as_list, as_object, as_text, dig

THINKING_TYPES = frozenset({"thinking", "redacted_thinking"})
SIGNED_TYPES = THINKING_TYPES | {"compaction"}
CALL_TYPES = frozenset({"tool_use", "server_tool_use", "mcp_tool_use"})
FILE_TYPES = frozenset({"image", "document", "search_result"})
TOOL_CHANGE_TYPES = frozenset({"tool_addition", "tool_removal"})
# What a client leaves out before a `fallback` block. The model that took over never saw it.
DECLINED_TYPES = THINKING_TYPES | {"connector_text", "tool_use", "server_tool_use"}
MOST_MARKERS = 4
ATTRIBUTION = "x-anthropic-billing-header:"


class Block:
    """A content block, a block of the top-level prompt, or a tool. String content is one text block."""

    __slots__ = ("_path", "index", "marker", "message", "raw", "signature", "text", "type", "value")

    def __init__(self, value: Json, path: str, message: int, index: int) -> None:
        self.value = value
        self._path = path  # may be empty for one in a message's own list, since few of those are ever named
        self.message = message  # -1 in `tools` and `system`
        self.index = index
        raw: JsonObject = value if type(value) is dict else {}
        self.raw = raw
        kind, text = raw.get("type"), raw.get("text")
        self.type: str = kind if type(kind) is str else ""
        self.text: str = text if type(text) is str else ""
        self.marker: Json = raw.get("cache_control")
        # Of a thinking block or a summary. A redacted block's `data` serves as one.
        self.signature = (self.string("signature") or self.string("data")) if self.type in SIGNED_TYPES else ""

    @property
    def path(self) -> str:
        self._path = self._path or f"messages.{self.message}.content.{self.index}"
        return self._path

    def string(self, field: str) -> str:
        """A field that should be a string; empty when it is missing or something else."""
        value = self.raw.get(field)
        return value if type(value) is str else ""

    @property
    def is_tool(self) -> bool:
        return self.path.startswith("tools")

    @property
    def name(self) -> str:
        """The tool that it is, calls, adds or removes."""
        if self.type in TOOL_CHANGE_TYPES:
            tool = as_object(self.raw.get("tool"))
            return tool_name(as_object(tool.get("definition")) or tool)
        return tool_name(self.raw) if self.is_tool else self.string("name")

    @property
    def is_deferred(self) -> bool:
        """Of a tool: whether the model sees it only once something names it."""
        if self.type != "mcp_toolset":
            return self.raw.get("defer_loading") is True
        overrides = as_object(self.raw.get("configs")).values()
        deferred_by_default = dig(self.raw, "default_config", "defer_loading") is True
        return deferred_by_default and not any(dig(config, "defer_loading") is False for config in overrides)

    @property
    def parts(self) -> list["Block"]:
        """The blocks inside a tool result."""
        content = self.raw.get("content") if self.type == "tool_result" else None
        return parse_blocks(content, f"{self.path}.content", self.message)

    @property
    def inner_images(self) -> list["Block"]:
        """Those in a document that is made of blocks."""
        content = as_list(dig(self.raw, "source", "content")) if self.type == "document" else []
        parts = parse_blocks(content, f"{self.path}.source.content", self.message)
        return [part for part in parts if part.type == "image"]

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
        blocks: list[Block] = []
        for value in content:
            index = len(blocks)
            blocks.append(Block(value, f"{path}.{index}", message, index))
        return blocks
    if content and type(content) is str:
        return [Block({"type": "text", "text": content}, path, message, 0)]
    return []


def tool_name(tool: JsonObject) -> str:
    """Of a definition or a reference. An MCP toolset goes by its server, and any other toolset by its type."""
    names = (tool.get(field) for field in ("name", "mcp_server_name", "server_name", "type"))
    return next(filter(None, map(as_text, names)), "")
