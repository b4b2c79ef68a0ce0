"""What the strip says about one content block or tool definition, whatever JSON value it turns out to be."""

from dataclasses import dataclass
from typing import Any

from tutorial.builder.text import excerpt
from tutorial.rules.values import as_object

NAME_LENGTH = 60
PREVIEW_LENGTH = 160
TEXT_LENGTH = 1500
MOST_FIELDS = 12

UNKNOWN_ICON = "circle-question-mark"
ICONS = {
    "text": "",
    "thinking": "link-2",
    "redacted_thinking": "link-2",
    "image": "image",
    "document": "file-text",
    "tool_addition": "circle-plus",
    "tool_removal": "circle-minus",
    "compaction": "fold-vertical",
}
TEXT_FIELDS = {"text": "text", "thinking": "thinking", "tool": "description"}


@dataclass(slots=True)
class Block:
    path: str
    value: Any
    kind: str
    icon: str
    name: str = ""  # the tool it calls, adds, removes or defines
    # What the report says about it:
    outcome: str = ""
    thinking: str = ""
    changed: bool = False
    breakpoint: bool = False
    wave: int = 0  # its turn in the animation of invalid thinking

    @property
    def is_deferred(self) -> bool:
        return self.kind == "tool" and as_object(self.value).get("defer_loading") is True

    @property
    def _text_field(self) -> str:
        return TEXT_FIELDS.get(self.kind, "content")

    def _words(self, limit: int) -> str:
        words = self.value.get(self._text_field, "") if isinstance(self.value, dict) else self.value
        if isinstance(words, list):
            words = " ".join(excerpt(as_object(part).get("text", part), limit) for part in words[:MOST_FIELDS])
        return excerpt(words, limit)

    @property
    def preview(self) -> str:
        return self._words(PREVIEW_LENGTH)

    @property
    def text(self) -> str:
        return self._words(TEXT_LENGTH)

    @property
    def fields(self) -> list[tuple[str, str]]:
        """Every field that the heading and the text leave out."""
        shown = ("type", "name", self._text_field)
        return named_values({key: value for key, value in as_object(self.value).items() if key not in shown})


def named_values(fields: dict[str, Any]) -> list[tuple[str, str]]:
    pairs = list(fields.items())[:MOST_FIELDS]
    return [(excerpt(key, NAME_LENGTH), excerpt(value, PREVIEW_LENGTH)) for key, value in pairs]


def content_blocks(content: Any, path: str) -> list[Block]:
    """The blocks of a message's `content` or of the top-level `system`."""
    if isinstance(content, str):
        return [Block(f"{path}.0", content, "text", "")]
    if isinstance(content, list):
        return [_content_block(value, f"{path}.{index}") for index, value in enumerate(content)]
    return [Block(path, content, "?", UNKNOWN_ICON)]


def tool_blocks(tools: Any) -> list[Block]:
    if not isinstance(tools, list):
        return [Block("tools", tools, "?", UNKNOWN_ICON)]
    return [Block(f"tools.{index}", tool, "tool", "wrench", _tool_name(tool)) for index, tool in enumerate(tools)]


def _content_block(value: Any, path: str) -> Block:
    kind = value.get("type") if isinstance(value, dict) else None
    if not isinstance(kind, str):
        return Block(path, value, "?", UNKNOWN_ICON)
    if kind in ("tool_addition", "tool_removal"):
        tool = as_object(value.get("tool"))
        return Block(path, value, kind, ICONS[kind], _tool_name(tool.get("definition", tool)))
    if kind in ICONS:
        return Block(path, value, kind, ICONS[kind])
    icon = "wrench" if kind.endswith("tool_use") else "corner-down-left" if kind.endswith("tool_result") else "box"
    return Block(path, value, excerpt(kind, NAME_LENGTH), icon, _tool_name(value))


def _tool_name(tool: Any) -> str:
    fields = as_object(tool)
    return excerpt(fields.get("name") or fields.get("mcp_server_name") or fields.get("server_name") or "", NAME_LENGTH)
