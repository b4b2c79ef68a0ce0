"""The plan editor's form. It carries the whole plan, so a button never loses what was typed beside it."""

from django.http import QueryDict

from tutorial.learning.content import current_course
from tutorial.learning.submissions import whole_number
from tutorial.workshops.models import LONGEST_TITLE
from tutorial.workshops.plans import USUAL_MINUTES, PlanStep, language, steps_on_offer

MOST_STEPS = 100
MOST_MINUTES = 240
LONGEST_TEXT = 4000
VOTES = ("twice", "once", "before")


def typed(form: QueryDict, name: str, longest: int) -> str:
    return form.get(name, "").replace("\r\n", "\n").replace("\0", "").strip()[:longest]


def posted_steps(form: QueryDict) -> list[PlanStep]:
    """The form's own limits are applied again, and an item counts once: its votes are stored under its id."""
    steps: list[PlanStep] = []
    for place in range(MOST_STEPS):
        kind, item, votes = (typed(form, f"{place}-{name}", 200) for name in ("kind", "item", "votes"))
        if kind not in USUAL_MINUTES or (item and any(step.item == item for step in steps)):
            continue
        minutes = whole_number(typed(form, f"{place}-minutes", 9))
        steps.append(
            PlanStep(
                kind,
                item,
                USUAL_MINUTES[kind] if minutes is None else min(minutes, MOST_MINUTES),
                votes if votes in VOTES else VOTES[0],
                title={language(): typed(form, f"{place}-title", LONGEST_TITLE)},
                text={language(): typed(form, f"{place}-text", LONGEST_TEXT)},
                notes={language(): typed(form, f"{place}-notes", LONGEST_TEXT)},
            )
        )
    return steps


def apply(steps: list[PlanStep], action: str) -> str:
    """Do what a button asks, such as "up:3" or "add:ITEM", and return the id of the element to come back to."""
    verb, _colon, subject = action.partition(":")
    if verb == "add":
        return _add(steps, subject)
    place = whole_number(subject)
    if place is None or place >= len(steps):
        return ""
    if verb == "remove":
        del steps[place]
        return f"step-{min(place, len(steps) - 1)}"
    target = max(0, min(place + (-1 if verb == "up" else 1), len(steps) - 1))
    steps.insert(target, steps.pop(place))
    return f"step-{target}"


def _add(steps: list[PlanStep], item: str) -> str:
    offers = {step.item: step for lesson in current_course().lessons for step in steps_on_offer(lesson)}
    step = offers.get(item) if item else PlanStep("talk", minutes=USUAL_MINUTES["talk"])
    if step and len(steps) < MOST_STEPS and not (item and any(other.item == item for other in steps)):
        steps.append(step.in_one_language())
    return f"step-{len(steps) - 1}"
