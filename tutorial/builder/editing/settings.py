"""The controls for everything in a request that is not a tool, the system prompt or a message."""

from typing import Any

from django.utils.translation import gettext as _

from tutorial.builder.draft import Draft
from tutorial.builder.editing.controls import Control, Fields, Option, as_json
from tutorial.builder.editing.spellings import spellings
from tutorial.builder.editing.starters import tool_names
from tutorial.rules import facts
from tutorial.rules.envelope import BETA_HEADER, split_betas
from tutorial.rules.values import as_object

MISMATCH = "prefix_mismatch_behavior"
MOST_TOOL_CHOICES = 20
CONTEXT_EDITS = ["clear_tool_uses_20250919", "clear_thinking_20251015", "compact_20260112"]


def model_controls(at: str, body: dict[str, Any], draft: Draft) -> list[Control]:
    """Model and platform stay in view, whichever row is open."""
    fields, platform = Fields(f"{at}.body", body), draft.platform
    spell = facts.platforms()[platform].spell
    models = [(model.name, spell(model.id)) for model in facts.models().values()]
    fields.choice("model", models, unset=None, label=_("Model"))
    platforms = [Option(row.name, as_json(row.id), row.id == platform) for row in facts.platforms().values()]
    table = as_json(spellings(request["body"].get("model") for request in draft.requests))
    return [*fields.controls, Control("choice", "platform", _("Platform"), options=platforms, spellings=table)]


def setting_controls(at: str, body: dict[str, Any]) -> list[Control]:
    fields = Fields(f"{at}.body", body)
    fields.number("max_tokens")
    fields.marker()
    _thinking(fields)
    fields.choice("output_config.effort", facts.EFFORT_LEVELS)
    modes = [(mode, {"type": mode}) for mode in ("auto", "any", "none")]
    named = [(f"tool: {name}", {"type": "tool", "name": name}) for name in tool_names(body)[:MOST_TOOL_CHOICES]]
    fields.choice("tool_choice", modes + named)
    fields.choice("compaction", [("summarize", {"type": "summarize"})])
    fields.choice("context_management", [(edit, {"edits": [{"type": edit}]}) for edit in CONTEXT_EDITS])
    return fields.finish("model", "tools", "system", "messages")


def beta_controls(at: str, request: dict[str, Any]) -> list[Control]:
    headers = as_object(request.get("headers"))
    sent = split_betas(headers.get(BETA_HEADER))
    offered = dict.fromkeys([*(values[0] for values in facts.betas().values()), *sent])
    members = Control("member", f"{at}.headers.{BETA_HEADER}", BETA_HEADER)
    members.options = [Option(name, name, name in sent) for name in offered]
    return [members]


def _thinking(fields: Fields) -> None:
    fields.choice("thinking.type", ["adaptive", "enabled", "disabled", "between_tools"], unset="thinking")
    thinking = as_object(fields.get("thinking"))
    if thinking.get("type") == "enabled" or "budget_tokens" in thinking:
        fields.number("thinking.budget_tokens")
    behaviours = ["error", "drop_block"]
    if "thinking" in fields.value:
        fields.choice(f"thinking.block_binding.{MISMATCH}", behaviours, label=MISMATCH)
        fields.choice("thinking.display", ["summarized", "omitted", "updates"])
    else:  # the setting lives inside `thinking`, which needs a type
        with_type = [(name, {"type": "adaptive", "block_binding": {MISMATCH: name}}) for name in behaviours]
        fields.choice("thinking", with_type, label=MISMATCH)
