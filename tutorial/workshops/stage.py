"""The part of a phone's page that follows the room."""

import json
from typing import Any

from django.template.loader import render_to_string

from tutorial.course import Question, Walkthrough
from tutorial.learning import pictures
from tutorial.learning.questions import pose, review
from tutorial.site.language import language, per_language
from tutorial.workshops.ballots import Ballot
from tutorial.workshops.states import RoomState
from tutorial.workshops.votes import form_fields, had_second_vote, in_words


@per_language
def draw_stage(state: RoomState, ballot: Ballot) -> str:
    """People who answered alike share one drawing."""
    content, given = state.content, {round: json.loads(answer) for round, answer in ballot}
    context: dict[str, Any] = {"state": state, "lang": language(), "given": given}
    if isinstance(content, Question):
        seed, latest = state.room.seed, given[max(given)] if given else None
        context["posed"] = posed = pose(content, seed)
        context["fields"] = form_fields(posed.shown, given.get(state.round or 0, latest)) if given else {}
        # A closing vote measures what was learnt, so it does not recall the opening one.
        is_reconsidered = state.round == 2 and 1 in given and state.step.votes != "after"
        context["first_answer"] = in_words(posed.shown, given[1]) if is_reconsidered else []
        if state.is_revealed:
            context["marked"] = review(content, seed, latest)
            context["solved"] = review(content, seed, content.key)
            context["missed_second"] = given.keys() == {1} and had_second_vote(state.room, state.step)
    elif isinstance(content, Walkthrough):
        context["beat"] = beat = content.steps[int(state.phase) - 1]
        context["picture"] = pictures.illustration(beat.scenario, "stage-strip", beat.focus)
    return render_to_string("workshops/phone/stage.html", context)
