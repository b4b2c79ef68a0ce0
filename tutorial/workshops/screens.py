"""What the console and the projector show of a room, and how they tell that it has changed."""

from typing import Any

from django.conf import settings
from django.db.models import Count, Max
from django.http import HttpRequest
from django.utils import timezone

from tutorial.builder.strip import Strip, draw
from tutorial.course import Exercise, Lab, Question, Scenario, Walkthrough, grade
from tutorial.course.items import digest
from tutorial.learning import pictures
from tutorial.learning.consent import visible_attempts
from tutorial.learning.exercises import on_page
from tutorial.learning.labs import screen
from tutorial.learning.labs.results import checklist
from tutorial.learning.questions import pose
from tutorial.site.language import language
from tutorial.site.links import others_can_reach, qr_code, shared_url
from tutorial.workshops import labs, repairs, results, votes
from tutorial.workshops.models import Room
from tutorial.workshops.plans import read_steps
from tutorial.workshops.states import RoomState


def stamp(room: Room) -> str:
    """Differs whenever a host's screen would. Answers and arrivals leave the version alone, to spare the phones."""
    drafts = repairs.repairs_in(room).aggregate(Count("pk"), Max("updated_at"))
    return digest([roster_stamp(room), visible_attempts(room.group).count(), str(drafts), _minutes_gone(room)])


def roster_stamp(room: Room) -> str:
    return f"{room.version}-{room.seats.count()}"


def context(request: HttpRequest, room: Room) -> dict[str, Any]:
    state, steps = RoomState(room), read_steps(room.steps)
    # With no language in it, the address opens in each phone's own.
    link = shared_url(request, f"/join/{room.code}/")
    return {
        "room": room,
        "state": state,
        "steps": steps,
        "people": room.seats.count(),
        "link": link,
        "typed_address": shared_url(request, "/join").removeprefix("https://").removeprefix("http://"),
        "qr": qr_code(link),
        "reachable": others_can_reach(),
        "port": request.get_port(),
        "other_addresses": [] if settings.PUBLIC_URL else settings.NETWORK_NAMES[1:3],
        "minutes_gone": _minutes_gone(room),
        "minutes_due": sum(step.minutes for step in steps[: state.position + 1]),
        "minutes_in_all": sum(step.minutes for step in steps),
        "round_name": results.round_name,
        **_content(state),
    }


def _content(state: RoomState) -> dict[str, Any]:
    room, content = state.room, state.content
    if isinstance(content, Question):
        posed = pose(content, room.seed)
        scenario = posed.shown.scenario
        pieces = [(votes.letter(token), view) for token, view in posed.pieces.items()]
        if pieces and state.is_revealed:
            pieces = [(votes.letter(token), posed.pieces[token]) for token in votes.tokens_in(posed.shown, content.key)]
        acted_out = content.mark(content.key).scenario if state.is_revealed and content.scenario else None
        return {
            "posed": posed,
            "pieces": pieces,
            "platform": pictures.platform_name(scenario) if scenario else "",
            "strips": _last_requests(scenario, posed.shown.kind),
            "tally": votes.tally(room, content),
            "picture": pictures.judged(acted_out, "stage-strip") if acted_out else None,
        }
    if isinstance(content, Walkthrough):
        beat = content.steps[int(state.phase) - 1]
        return {"beat": beat, "picture": pictures.illustration(beat.scenario, "stage-strip", beat.focus)}
    if isinstance(content, Exercise):
        exercise = on_page(content)
        own = exercise.solution if state.is_revealed else exercise.starter
        spotlit = repairs.spotlit(room, content)
        shown = spotlit or grade(exercise, own.request)
        picture = pictures.judged(shown.scenario, "stage-strip")
        return {"standing": repairs.standing(room, content), "grade": shown, "picture": picture, "spotlit": spotlit}
    if isinstance(content, Lab):
        return {"standing": labs.standing(room, content), "goals": checklist(content), "screen": screen}
    return {"comparisons": results.comparisons(room, results.marks_in(room))} if state.kind == "end" else {}


def _last_requests(scenario: Scenario | None, kind: str) -> list[Strip]:
    """Without verdicts. Two are all that a projector can hold; phones have the rest."""
    requests = scenario.in_language(language()).requests[-2:] if scenario else ()
    if kind != "predict" and len(requests) == 2 and _only_appends(*(request["body"] for request in requests)):
        requests = requests[1:]
    return [draw(request, id=f"request-{number}") for number, request in enumerate(requests)]


def _only_appends(earlier: dict[str, Any], later: dict[str, Any]) -> bool:
    return earlier == {**later, "messages": later["messages"][: len(earlier["messages"])]}


def _minutes_gone(room: Room) -> int:
    return int((timezone.now() - room.started_at).total_seconds() // 60) if room.started_at else 0
