"""Put together the form for one row of the strip."""

from dataclasses import dataclass, field
from typing import Any

from tutorial.builder.blocks import BlockView
from tutorial.builder.editing import starters
from tutorial.builder.editing.blocks import block_controls
from tutorial.builder.editing.controls import Addition, Control, Fields, additions, whole
from tutorial.builder.editing.settings import beta_controls, setting_controls
from tutorial.builder.rows import ROLE_ICONS, SETTINGS, Row
from tutorial.rules.facts import EFFORT_LEVELS

MOST_BLOCKS = 40


@dataclass(frozen=True, slots=True)
class BlockForm:
    at: str
    block: BlockView
    controls: list[Control]

    @property
    def holds_text(self) -> bool:
        """Whether its first control is for words that Claude reads."""
        return self.block.kind in ("text", "tool_result")


@dataclass(slots=True)
class RowForm:
    controls: list[Control] = field(default_factory=list)
    blocks: list[BlockForm] = field(default_factory=list)
    unlisted: int = 0  # blocks that only the JSON tab shows
    new_blocks: list[Addition] = field(default_factory=list)
    new_messages: list[Addition] = field(default_factory=list)


def row_form(at: str, request: dict[str, Any], row: Row) -> RowForm:
    """`at` is the path of the request in the draft."""
    body = request["body"]
    if row.path == SETTINGS:
        return RowForm(setting_controls(at, body) + beta_controls(at, request))
    if row.index is None:
        offered = starters.tools(body) if row.path == "tools" else starters.text_block()
        return _with_blocks(RowForm(), f"{at}.body", row, body, additions(f"{at}.body.{row.path}", offered))
    form = RowForm(new_messages=new_messages(at, body, row.index + 1))
    message, message_at = body["messages"][row.index], f"{at}.body.{row.path}"
    if not isinstance(message, dict):
        form.controls = [whole(message_at, message)]
        return form
    form.controls = _message_controls(Fields(message_at, message))
    offered = starters.blocks(body, row.index)
    return _with_blocks(form, f"{at}.body", row, body, additions(f"{message_at}.content", offered))


def new_messages(at: str, body: dict[str, Any], index: int, *, at_end: bool = False) -> list[Addition]:
    return additions(f"{at}.body.messages", starters.messages(body, index), None if at_end else index)


def _message_controls(fields: Fields) -> list[Control]:
    fields.choice("role", ROLE_ICONS, unset=None)
    if fields.get("role") == "system":
        fields.choice("clear_at", ["next_user_message", "never"])
        fields.choice("output_config.effort", EFFORT_LEVELS)
    return fields.finish("content")


def _with_blocks(form: RowForm, body_at: str, row: Row, body: dict[str, Any], offered: list[Addition]) -> RowForm:
    at_fault = [block for block in row.blocks[MOST_BLOCKS:] if block.outcome or block.changed]
    for block in row.blocks[:MOST_BLOCKS] + at_fault[:MOST_BLOCKS]:
        at = f"{body_at}.{block.path}"
        is_listed = block.path.rpartition(".")[2].isdecimal()
        controls = block_controls(at, block, body, row.index or 0) if is_listed else [whole(at, block.value)]
        form.blocks.append(BlockForm(at, block, controls))
    form.unlisted = len(row.blocks) - len(form.blocks)
    form.new_blocks = offered
    return form
