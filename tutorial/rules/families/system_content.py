"""What a system message may hold, and the headers that its optional parts need."""

from collections.abc import Iterator

from tutorial.rules.blocks import TOOL_CHANGE_TYPES, Block
from tutorial.rules.family import Family
from tutorial.rules.history import Message
from tutorial.rules.report import Finding
from tutorial.rules.request import Setup
from tutorial.rules.shapes import shape
from tutorial.rules.target import needs_beta, rejected, rejected_if, uncertain
from tutorial.rules.values import as_object


def _message(setup: Setup, message: Message) -> Iterator[Finding]:
    index, config = message.index, message.raw.get("output_config")
    if message.raw.get("clear_at") is not None:
        yield from needs_beta(setup, "clear-at", "clear-at-without-beta", f"{message.path}.clear_at", index=index)
    if config is not None:
        yield from needs_beta(
            setup, "effort-messages", "effort-without-beta", f"{message.path}.output_config", index=index
        )
    if message.content in (None, "", []) and not any(as_object(config).values()):
        yield rejected("system-empty", message.path, index=index)
    says_something = any(block.type != "text" or block.text.strip() for block in message.blocks)
    for block in message.blocks:
        yield from _block(block, says_something)
    if message.turn_scoped:
        yield from _turn_scoped(message)


def _block(block: Block, beside_content: bool) -> Iterator[Finding]:
    if block.type == "text":
        if block.text.isspace():
            yield rejected_if(not beside_content, "blank-text", block.path, variant="system", index=block.message)
        if block.raw.get("citations"):
            yield uncertain("system-citations", f"{block.path}.citations")
    elif block.type in shape("block").rows and block.type not in TOOL_CHANGE_TYPES:
        yield rejected("system-block-unsupported", block.path, index=block.message, kind=block.type)


def _turn_scoped(message: Message) -> Iterator[Finding]:
    rule, index = "turn-scoped-not-text", message.index
    if message.raw.get("output_config") is not None:
        yield rejected(rule, f"{message.path}.output_config", variant="effort", index=index)
    for block in message.blocks:
        if block.type in TOOL_CHANGE_TYPES:
            yield rejected(rule, block.path, index=index)
        elif block.marker is not None:
            yield rejected("marker-on-turn-scoped", f"{block.path}.cache_control", index=index, block=block.index)


FAMILY = Family(message=_message, role="system")
