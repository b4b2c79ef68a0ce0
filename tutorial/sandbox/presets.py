"""Conversations to start from, in the notation of the rulebook's examples."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from tutorial.builder.draft import Draft
from tutorial.builder.text import per_language
from tutorial.rules.examples import expand

PADDING = 55  # repeats that bring the prompt past the shortest length that the current models cache


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    title: str
    hint: str
    draft: Draft
    packed: str


@per_language
def presets() -> list[Preset]:
    """The sandbox opens on the first."""
    prompt = _("You help the customers of an online shop.") + PADDING * (
        " " + _("This sentence stands in for a long handbook.")
    )
    agent = {"tools": ["get_order"], "system": prompt, "cache_control": {"type": "ephemeral"}}
    today, yesterday = _("Today is Wednesday.") + "\n\n" + prompt, _("Today is Tuesday.") + "\n\n" + prompt
    question = "user: " + _("Is order 4417 on its way?")
    call, result = "assistant: <thinking a> | <call 1> get_order", "user: <result 1> " + _("Shipped on Monday.")
    answer, follow_up = "assistant: <thinking b> | " + _("Yes, it left on Monday."), "user: " + _("Can I cancel it?")
    instruction = "system: " + _("Refunds over 200 euros now need approval.")
    reminder = "reminder: " + _("Quote the order number in your answer.")
    loop = [question, call, result]
    later = [*loop, answer, follow_up]

    def history(**last: Any) -> dict[str, Any]:
        return {**agent, "messages": [question], "then": [{"messages": loop}, {"messages": later, **last}]}

    return [
        _preset(
            "split-call",
            _("A system message splits a tool call"),
            _("Move it below the result."),
            {**agent, "messages": [question], "then": [{"messages": [question, call, instruction, result]}]},
        ),
        _preset(
            "appended",
            _("An instruction, appended"),
            _("All is well. Edit an early message and watch."),
            history(messages=[*later, instruction]),
        ),
        _preset(
            "edited-prompt",
            _("The date changes in the prompt"),
            _("Put the prompt back and append the date."),
            {**history(system=today), "system": yesterday},
        ),
        _preset(
            "deleted-reminder",
            _("An old reminder is deleted"),
            _("Compare it with the request before."),
            {**agent, "betas": ["clear-at"], "messages": [question, reminder], "then": [{"messages": loop}]},
        ),
        _preset(
            "added-tool",
            _("A tool joins halfway"),
            _("Declare it in a message instead."),
            history(tools=["get_order", "cancel_order"]),
        ),
        _preset(
            "blank",
            _("A blank request"),
            _("Build your own, or paste it as JSON."),
            {"messages": [question], "headers": False},
        ),
    ]


def _preset(name: str, title: str, hint: str, notation: dict[str, Any]) -> Preset:
    draft = Draft.of_example(expand(notation))
    return Preset(name, title, hint, draft, draft.pack())
