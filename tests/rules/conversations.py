"""Short ways to write a conversation, in the lessons' notation."""

from copy import deepcopy

from tests.notation import conversation
from tutorial.rules import check

AUTOMATIC = {"cache_control": {"type": "ephemeral"}}
CHAT = [
    "user: Can I return a lamp?",
    "assistant: <thinking a> | Yes, within 30 days.",
    "user: And a rug?",
    "assistant: <thinking b> | That too.",
    "user: And a sofa?",
    "assistant: <thinking c> | Only unopened.",
    "user: Thanks!",
]


def request(messages, **fields):
    return conversation(**{"model": "claude-fable-5-2", "messages": list(messages), **fields})[0]


def log(messages, **fields):
    """The requests of an append-only client: one before each assistant message, and one with everything."""
    whole = request(messages, **fields)
    sent = whole["body"]["messages"]
    ends = [index for index, message in enumerate(sent) if index and message["role"] == "assistant"]
    return [deepcopy(whole | {"body": whole["body"] | {"messages": sent[:end]}}) for end in (*ends, len(sent))]


def changed(messages, **replacements):
    """`m2="user: Hi"` replaces message 2; None removes it; a list puts several in its place."""
    result = []
    for index, message in enumerate(messages):
        new = replacements.get(f"m{index}", message)
        result += [] if new is None else new if isinstance(new, list) and new is not message else [new]
    return result


def last(requests, **options):
    return check(requests, **{"one_conversation": True} | options).requests[-1]


def states(report):
    return [block.state for block in report.thinking]


def rules(report):
    return [finding.rule for finding in report.findings]


def binding(behaviour):
    thinking = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": behaviour}}
    return {"thinking": thinking, "betas": ["block-binding"]}
