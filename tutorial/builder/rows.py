"""The rows of the strip: the request's settings, its tools, its system prompt, then each message."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from tutorial.builder.blocks import NAME_LENGTH, UNKNOWN_ICON, BlockView, named_values, views_of
from tutorial.builder.text import excerpt
from tutorial.rules.envelope import BETA_HEADER
from tutorial.rules.history import Message
from tutorial.rules.paths import section_of
from tutorial.rules.request import Request

SETTINGS = "request"
ROLE_ICONS = {"user": "user", "assistant": "bot", "system": "megaphone"}
GLANCE = 4


@dataclass(slots=True)
class Row:
    path: str
    role: str  # a known role, "prompt", "tools", "request", "unknown", or "fold" for a run of hidden messages
    label: str
    icon: str
    blocks: list[BlockView]
    index: int | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # what sits beside the content, such as `clear_at`
    folded: int = 0
    unfolds: str = ""  # the path to centre on so as to read on into this fold
    bracket: str = ""  # "start", "through", "end" or "both": its part in the line from a tool call to its result
    # What the report says about it:
    cache: str = ""  # "read", "written" or "uncached"
    outcome: str = ""
    changed: bool = False
    breakpoint: bool = False
    cleared: bool = False  # a reminder that the model no longer reads

    @property
    def state(self) -> tuple[object, ...]:
        """The arguments of the `row_state` macro."""
        return self.path, self.role, self.cache, self.bracket, self.outcome, self.changed

    @property
    def fields(self) -> list[tuple[str, str]]:
        return named_values(self.extra)

    @property
    def tags(self) -> list[tuple[str, str]]:
        """The extra fields in a word or two each."""
        return named_values({name: _gist(value) for name, value in self.extra.items() if name != "max_tokens"})

    @property
    def unglanced(self) -> int:
        return max(len(self.blocks) - GLANCE, 0)

    @property
    def glance(self) -> list[BlockView]:
        """The few blocks that stand for the row on one line; those at fault get a place first."""
        if len(self.blocks) <= GLANCE:
            return self.blocks
        chosen = sorted(self.blocks, key=lambda block: not (block.outcome or block.changed))[:GLANCE]
        paths = {block.path for block in chosen}
        return [block for block in self.blocks if block.path in paths]


def _gist(value: Any, depth: int = 3) -> str:
    """`{"type": "adaptive", "block_binding": {...}}` as "adaptive, drop_block"."""
    if depth and isinstance(value, dict | list):
        parts = islice(value.values() if isinstance(value, dict) else value, GLANCE)
        return ", ".join(_gist(part, depth - 1) for part in parts if part != "ephemeral")
    return excerpt(value, NAME_LENGTH)


def row_path(path: str | None) -> str:
    """The row in which a JSON path lies."""
    section = section_of(path or "")
    return section if section in ("tools", "system") or section.startswith("messages.") else SETTINGS


def head_rows(request: Request) -> list[Row]:
    """Its settings, its tools and its system prompt."""
    body = request.body
    settings = {key: value for key, value in body.items() if key not in ("tools", "system", "messages", "model")}
    if betas := (request.headers or {}).get(BETA_HEADER):
        settings[BETA_HEADER] = betas
    return [
        Row(SETTINGS, SETTINGS, excerpt(body.get("model", ""), NAME_LENGTH), "sliders-horizontal", [], extra=settings),
        Row("tools", "tools", "tools", "wrench", views_of(request.tools, body.get("tools", []), "tools")),
        Row("system", "prompt", "system", "scroll-text", views_of(request.system, body.get("system", []), "system")),
    ]


def message_row(message: Message) -> Row:
    path, index = f"{message.path}.content", message.index
    if not isinstance(message.value, dict):
        block = BlockView(f"{path}.0", message.value, "?", UNKNOWN_ICON)
        return Row(message.path, "unknown", "?", UNKNOWN_ICON, [block], index)
    label = excerpt(message.raw.get("role", "?"), NAME_LENGTH)
    role = message.role if message.role in ROLE_ICONS else "unknown"
    blocks = views_of(message.blocks, message.raw.get("content", []), path)
    extra = {key: value for key, value in message.raw.items() if key not in ("role", "content")}
    return Row(message.path, role, label, ROLE_ICONS.get(role, UNKNOWN_ICON), blocks, index, extra)


def fold_row(start: int, stop: int, centre: int) -> Row:
    label = f"{start}–{stop - 1}"
    return Row(f"fold.{start}", "fold", label, "ellipsis", [], start, folded=stop - start, unfolds=f"messages.{centre}")


def draw_brackets(rows: list[Row]) -> None:
    """Join each row that calls a tool to the row that holds its result."""
    calls: dict[str, int] = {}
    reach = list(range(len(rows)))
    for place, row in enumerate(rows):
        for block in row.blocks:
            if block.kind.endswith("tool_use") and isinstance(call := block.value.get("id"), str):
                calls[call] = place
            elif block.kind.endswith("tool_result") and isinstance(call := block.value.get("tool_use_id"), str):
                reach[calls.pop(call, place)] = place
    end = -1
    for place, row in enumerate(rows):
        starts = reach[place] > place
        if place < end:
            row.bracket = "through"
        elif place == end:
            row.bracket = "both" if starts else "end"
        elif starts:
            row.bracket = "start"
        if starts:
            end = max(end, reach[place])
