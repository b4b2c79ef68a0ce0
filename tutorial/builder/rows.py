"""The rows of the strip: the request's settings, its tools, its system prompt, then each message."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from tutorial.builder.blocks import NAME_LENGTH, UNKNOWN_ICON, Block, content_blocks, named_values, tool_blocks
from tutorial.builder.text import excerpt
from tutorial.rules.envelope import BETA_HEADER, Envelope
from tutorial.rules.values import dig

SETTINGS = "request"
ROLE_ICONS = {"user": "user", "assistant": "bot", "system": "megaphone"}
GLANCE = 4


@dataclass(slots=True)
class Row:
    path: str
    role: str  # a known role, "prompt", "tools", "request", "unknown", or "fold" for a run of hidden messages
    label: str
    icon: str
    blocks: list[Block]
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
    def fields(self) -> list[tuple[str, str]]:
        return named_values(self.extra)

    @property
    def tags(self) -> list[tuple[str, str]]:
        """The extra fields in a word or two each."""
        return named_values({name: _gist(value) for name, value in self.extra.items() if name != "max_tokens"})

    @property
    def glance(self) -> list[Block]:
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
    head, _, rest = (path or "").partition(".")
    index = rest.partition(".")[0]
    if head == "messages" and index.isdecimal() and len(index) < 9:
        return f"messages.{index}"
    return head if head in ("tools", "system") else SETTINGS


def message_index(path: str | None) -> int | None:
    index = row_path(path).partition(".")[2]
    return int(index) if index else None


def settings_row(envelope: Envelope) -> Row:
    body = envelope.body
    shown = {key: value for key, value in body.items() if key not in ("tools", "system", "messages", "model")}
    if betas := (envelope.headers or {}).get(BETA_HEADER):
        shown[BETA_HEADER] = betas
    model = excerpt(body.get("model", ""), NAME_LENGTH)
    return Row(SETTINGS, SETTINGS, model, "sliders-horizontal", [], extra=shown)


def tools_row(body: dict[str, Any]) -> Row:
    return Row("tools", "tools", "tools", "wrench", tool_blocks(body.get("tools", [])))


def prompt_row(body: dict[str, Any]) -> Row:
    return Row("system", "prompt", "system", "scroll-text", content_blocks(body.get("system", []), "system"))


def message_row(index: int, message: Any) -> Row:
    path = f"messages.{index}"
    if not isinstance(message, dict):
        return Row(path, "unknown", "?", UNKNOWN_ICON, content_blocks([message], f"{path}.content"), index)
    role = excerpt(message.get("role", "?"), NAME_LENGTH)
    blocks = content_blocks(message.get("content", []), f"{path}.content")
    row = Row(path, role if role in ROLE_ICONS else "unknown", role, ROLE_ICONS.get(role, UNKNOWN_ICON), blocks, index)
    row.extra = {key: value for key, value in message.items() if key not in ("role", "content")}
    return row


def fold_row(start: int, stop: int, centre: int) -> Row:
    label = f"{start}–{stop - 1}"
    return Row(f"fold.{start}", "fold", label, "ellipsis", [], start, folded=stop - start, unfolds=f"messages.{centre}")


def mark_cleared(rows: list[Row], messages: list[Any]) -> None:
    last_user = next((at for at in reversed(range(len(messages))) if dig(messages[at], "role") == "user"), 0)
    for row in rows:
        if row.role == "system" and row.extra.get("clear_at") == "next_user_message":
            row.cleared = (row.index or 0) < last_user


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
