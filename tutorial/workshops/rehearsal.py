"""Simulated participants. They exist only in a rehearsal, and their answers are drawn at random."""

import random

from django.utils.translation import gettext as _

from tutorial.course import Exercise, Lab, Question, Shown, grade
from tutorial.learning.exercises import on_page
from tutorial.learning.labs.work import lab_answer
from tutorial.learning.questions import answer_to
from tutorial.people.models import Learner
from tutorial.workshops import labs, repairs, votes
from tutorial.workshops.models import Room
from tutorial.workshops.seats import take_seat
from tutorial.workshops.states import RoomState

PEOPLE = 24
KNOWS_THE_ANSWER = {1: 0.3, 2: 0.7}  # by round; the others guess


def fill(room: Room) -> None:
    for number in range(1, PEOPLE + 1):
        take_seat(room, Learner.objects.create(), _("Simulated %(number)02d") % {"number": number}, is_simulated=True)


def take_part(state: RoomState) -> None:
    """Answer whatever has just been put to the room."""
    room, content = state.room, state.content
    chance = random.Random(f"{room.key} {state.place}")
    seats = room.seats.filter(is_simulated=True).select_related("learner").order_by("pk")
    if isinstance(content, Question) and state.round:
        for seat in seats:
            knows = chance.random() < KNOWS_THE_ANSWER[state.round]
            given = content.key if knows else _guess(content.present(room.seed), chance)
            votes.cast(room, seat.learner, answer_to(content, room.seed, given), state.round)
    elif isinstance(content, Exercise) and not state.is_revealed:
        content = on_page(content)
        scenarios = [content.solution, content.starter, *(wrong.scenario for wrong in content.wrong_repairs)]
        drafts = [grade(content, scenario.request) for scenario in [content.solution, *scenarios]]
        for seat in seats:
            repairs.keep(room, seat, content, chance.choice(drafts))
    elif isinstance(content, Lab) and not state.is_revealed:
        for seat in seats:
            unmet = chance.sample([*content.suite.goals, labs.STOPPED], chance.randrange(3))
            passing = None if unmet else lab_answer(content, *chance.choice(list(content.solution.items())))
            repairs.store(room, seat, content.id, {"unmet_goals": " ".join(unmet)}, passing)


def _guess(shown: Shown, chance: random.Random) -> object:
    if shown.kind == "order":
        return shown.answer(chance.sample(list(shown.ids), len(shown.ids)))
    return shown.answer([chance.choice(group.choices).token for group in shown.groups])
