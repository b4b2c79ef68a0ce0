"""One attempt, shown again as the learner met it."""

import json
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from tutorial.course import Exercise, FramingPair, Item, Question, Scenario, Text, highlight
from tutorial.course.drills import drill
from tutorial.course.exercise_languages import as_recorded
from tutorial.course.reading import as_envelope
from tutorial.labs.suite import SYNTAXES
from tutorial.learning import pictures
from tutorial.learning.content import current_course
from tutorial.learning.exercises import on_page
from tutorial.learning.labs.work import code_of
from tutorial.learning.models import Activity, Attempt, Kind
from tutorial.learning.questions import Marked, review


@dataclass(frozen=True)
class Replay:
    kind: Literal["question", "framing", "exercise", "lab", "changed", "gone"]
    item: Item | None = None
    marked: Marked | None = None
    sides: tuple[Text, ...] = ()
    starter: Markup | None = None
    repair: Markup | None = None
    stored: str = ""  # the bare answer, when it cannot be drawn
    code: Markup | None = None  # that passed a lab
    syntax: str = ""


def replay(attempt: Attempt) -> Replay:
    if attempt.kind == Kind.LAB:
        return _lab(attempt)
    seed = attempt.seed
    is_drill = attempt.activity == Activity.DRILL
    item = drill(attempt.shown["form"], seed).question if is_drill else current_course().items.get(attempt.item)
    text = str(attempt.answer.get("request", "")) if isinstance(attempt.answer, dict) else ""
    request = Scenario((as_envelope(attempt.repair),)) if attempt.repair is not None else None
    met = item
    if isinstance(item, Exercise):  # an opened hint does not say which language the draft was in
        met = as_recorded(item, attempt.translation) if text else on_page(item)
    if met is None or met.content_hash != attempt.content_hash:
        kind: Literal["changed", "gone"] = "changed" if item else "gone"
        if request:  # without verdicts, which depended on the requests before it
            return Replay(kind, item, repair=pictures.unjudged(request, "repair"))
        return Replay(kind, item, stored=text or json.dumps(attempt.answer))
    if isinstance(item, Question):
        return Replay("question", item, marked=review(item, seed, attempt.answer))
    if isinstance(item, FramingPair):
        return Replay("framing", item, sides=item.sides(seed))
    assert isinstance(met, Exercise)
    starter = pictures.judged(met.starter, "starter", findings=True)
    if not request:
        return Replay("exercise", item, starter=starter, stored=text)
    repair = pictures.judged(met.starter.ending_in(request.request), "repair", findings=True)
    return Replay("exercise", item, starter=starter, repair=repair)


def _lab(attempt: Attempt) -> Replay:
    """The code can be read whatever has become of its lab."""
    lab, passed = current_course().labs.get(attempt.item), code_of(attempt)
    code, syntax = (Markup(highlight(passed[1], passed[0])), SYNTAXES[passed[0]]) if passed else (None, "")
    is_same = lab and lab.content_hash == attempt.content_hash
    return Replay("lab" if is_same else "changed" if lab else "gone", lab, code=code, syntax=syntax)
