"""Conversations to start from, as the lessons' scripts."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from tutorial.builder.draft import Draft
from tutorial.course.examples import run_script
from tutorial.site.language import per_language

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
    today, yesterday = (f"prompt: {day}\\n\\n{prompt}" for day in (_("Today is Wednesday."), _("Today is Tuesday.")))
    question = "user: " + _("Is order 4417 on its way?")
    start = ["tools get_order", f"prompt: {prompt}", "cache", question]
    call, result = "reply: <thinking> | <call get_order>", "user: <result> " + _("Shipped on Monday.")
    later = [call, result, "reply: <thinking> | " + _("Yes, it left on Monday."), "user: " + _("Can I cancel it?")]
    instruction = "system: " + _("Refunds over 200 euros now need approval.")
    reminder = "system: <once> " + _("Quote the order number in your answer.")
    return [
        _preset(
            "split-call",
            _("A system message splits a tool call"),
            _("Move the system message below the tool result."),
            [*start, call, instruction, result],
        ),
        _preset(
            "appended",
            _("An instruction, appended"),
            _("This conversation has no fault. Edit an early message to see what breaks."),
            [*start, *later, instruction],
        ),
        _preset(
            "edited-prompt",
            _("The date changes in the prompt"),
            _("Put the prompt back and append the date."),
            [*start, yesterday, *later, today],
        ),
        _preset(
            "deleted-reminder",
            _("An old reminder is deleted"),
            _("Compare it with the request before."),
            [*start, "betas clear-at", reminder, call, result, "delete 1"],
        ),
        _preset(
            "added-tool",
            _("A tool is added mid-conversation"),
            _("Declare the tool in a message instead."),
            [*start, *later, "tools get_order cancel_order"],
        ),
        _preset(
            "blank",
            _("A blank request"),
            _("Build your own, or paste it as JSON."),
            ["no-headers", question],
        ),
    ]


def _preset(name: str, title: str, hint: str, script: list[str]) -> Preset:
    draft = Draft.of_scenario(run_script(*script))
    return Preset(name, title, hint, draft, draft.pack())
