"""What the strip says about one content block or tool definition, whatever JSON value it turns out to be."""

from dataclasses import dataclass
from typing import Any

from tutorial.builder.text import excerpt
from tutorial.rules.blocks import Block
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
class BlockView:
    path: str
    value: Any
    kind: str
    icon: str
    name: str = ""
    is_deferred: bool = False
    # What the report says about it:
    outcome: str = ""
    thinking: str = ""
    changed: bool = False
    breakpoint: bool = False
    wave: int = 0  # its turn in the animation of invalid thinking

    @property
    def state(self) -> tuple[object, ...]:
        """The arguments of the `block_state` macro."""
        return self.path, self.thinking, self.wave, self.outcome, self.changed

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
        return "" if self.kind in ("thinking", "tool") else self._words(PREVIEW_LENGTH)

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


def views_of(blocks: list[Block], content: Any, path: str) -> list[BlockView]:
    """`content` is what the blocks were read from. An editor needs something to show even where it gave none."""
    if not isinstance(content, list) and (path == "tools" or not isinstance(content, str)):
        return [BlockView(path, content, "?", UNKNOWN_ICON)]
    return [BlockView(f"{path}.0", content, "text", "")] if isinstance(content, str) else list(map(_view, blocks))


def _view(block: Block) -> BlockView:
    kind, name = block.type, excerpt(block.name, NAME_LENGTH)
    if block.is_tool:
        return BlockView(block.path, block.value, "tool", "wrench", name, block.is_deferred)
    if not kind:
        return BlockView(block.path, block.value, "?", UNKNOWN_ICON)
    icon = "wrench" if kind.endswith("tool_use") else "corner-down-left" if kind.endswith("tool_result") else "box"
    return BlockView(block.path, block.value, excerpt(kind, NAME_LENGTH), ICONS.get(kind, icon), name)
