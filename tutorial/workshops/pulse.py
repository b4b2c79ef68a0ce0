"""What a phone asks every second. A thousand of them must cost little, so the answer skips most of Django."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation

from tutorial.course import Question, Walkthrough
from tutorial.learning import pictures
from tutorial.learning.questions import pose, review
from tutorial.learning.submissions import whole_number
from tutorial.people.learners import learner_token
from tutorial.workshops.ballots import Ballot, ballot_on_arrival, own_ballot
from tutorial.workshops.moments import Moment
from tutorial.workshops.rooms import present_moment, recent_moment
from tutorial.workshops.votes import form_fields

ADDRESS = re.compile(rf"/({'|'.join(dict(settings.LANGUAGES))})/room/([0-9a-f]{{32}})/pulse/")


@dataclass(frozen=True)
class _Stage:
    """All that decides what a phone shows, as a cache key. People who answered alike share one drawing."""

    room: str
    place: str
    content: object
    language: str
    answers: tuple[tuple[int, str], ...]
    moment: Moment = field(compare=False)


def stage(moment: Moment, ballot: Ballot | None, language: str) -> str:
    answers = tuple(sorted(ballot.answers.items())) if ballot else ()
    return _drawn(_Stage(moment.room.key, moment.place, moment.content, language, answers, moment))


@lru_cache(maxsize=512)
def _drawn(key: _Stage) -> str:
    moment, content = key.moment, key.content
    given = {round: json.loads(answer) for round, answer in key.answers}
    context: dict[str, Any] = {"moment": moment, "lang": key.language, "given": given}
    with translation.override(key.language):
        if isinstance(content, Question):
            seed, latest = moment.room.seed, given[max(given)] if given else None
            context["posed"] = posed = pose(content, seed)
            context["fields"] = form_fields(posed.shown, latest) if given else {}
            if moment.is_revealed:
                context["marked"] = review(content, seed, latest)
                context["solved"] = review(content, seed, content.key)
        elif isinstance(content, Walkthrough):
            context["beat"] = beat = content.steps[int(moment.phase) - 1]
            context["picture"] = pictures.judged(beat.scenario, "stage-strip", focus=beat.focus)
        return render_to_string("workshops/phone/stage.html", context)


def pulse(request: HttpRequest, key: str) -> HttpResponse:
    """204 while the room is at the version that the phone has seen, 410 without a seat, or else the new stage."""
    seen = whole_number(request.META.get("QUERY_STRING", "").removeprefix("seen=")) or 0
    moment = recent_moment(key)
    if moment and moment.room.version < seen:  # another process has shown this phone something newer
        moment = present_moment(key)
    headers = {"Cache-Control": "no-store"}
    if moment and moment.room.version == seen:
        return HttpResponse(status=204, headers=headers)
    # A phone that has just answered names no version, and needs its answer as it is now.
    ballot = moment and (ballot_on_arrival if seen else own_ballot)(moment, learner_token(request))
    if not moment or not ballot:
        return HttpResponse(status=410, headers=headers)
    language = request.path_info.split("/")[1]
    return HttpResponse(stage(moment, ballot, language), headers={**headers, "Room-Version": moment.room.version})


class PulseMiddleware:
    """Answer a poll ahead of sessions, CSRF and URL resolution, none of which it needs."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and (address := ADDRESS.fullmatch(request.path_info)):
            try:
                return pulse(request, address[2])
            except Error:
                return HttpResponse(status=503)  # the phone keeps what it shows, and asks again
        return self.get_response(request)
