"""The part of a phone's page that follows the room."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation

from tutorial.course import Question, Walkthrough
from tutorial.learning import pictures
from tutorial.learning.questions import pose, review
from tutorial.workshops.ballots import Ballot
from tutorial.workshops.states import RoomState
from tutorial.workshops.votes import form_fields


@dataclass(frozen=True)
class _Stage:
    """All that decides what a phone shows, as a cache key. People who answered alike share one drawing."""

    room: str
    place: str
    content: object
    language: str
    answers: tuple[tuple[int, str], ...]
    state: RoomState = field(compare=False)


def draw_stage(state: RoomState, ballot: Ballot | None, language: str) -> str:
    answers = tuple(sorted(ballot.answers.items())) if ballot else ()
    return _drawn(_Stage(state.room.key, state.place, state.content, language, answers, state))


@lru_cache(maxsize=512)
def _drawn(key: _Stage) -> str:
    state, content = key.state, key.content
    given = {round: json.loads(answer) for round, answer in key.answers}
    context: dict[str, Any] = {"state": state, "lang": key.language, "given": given}
    with translation.override(key.language):
        if isinstance(content, Question):
            seed, latest = state.room.seed, given[max(given)] if given else None
            context["posed"] = posed = pose(content, seed)
            context["fields"] = form_fields(posed.shown, latest) if given else {}
            if state.is_revealed:
                context["marked"] = review(content, seed, latest)
                context["solved"] = review(content, seed, content.key)
        elif isinstance(content, Walkthrough):
            context["beat"] = beat = content.steps[int(state.phase) - 1]
            context["picture"] = pictures.judged(beat.scenario, "stage-strip", focus=beat.focus)
        return render_to_string("workshops/phone/stage.html", context)
