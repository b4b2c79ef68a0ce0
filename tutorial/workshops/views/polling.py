"""What a phone asks every second. `PollMiddleware` calls this view directly."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.http import require_safe

from tutorial.people.learners import learner_token
from tutorial.site.forms import whole_number
from tutorial.workshops.ballots import polled_ballot
from tutorial.workshops.rooms import present_state, recent_state
from tutorial.workshops.stage import draw_stage


@require_safe
def poll(request: HttpRequest, key: str) -> HttpResponse:
    """204 while the room is at the version that the phone has seen, 410 without a seat, or else the new stage."""
    seen = whole_number(request.META.get("QUERY_STRING", "").removeprefix("seen=")) or 0
    state = recent_state(key)
    if state and state.room.version < seen:  # another process has shown this phone something newer
        state = present_state(key)
    headers = {"Cache-Control": "no-store"}
    if state and state.room.version == seen:
        return HttpResponse(status=204, headers=headers)
    # A phone that has just answered names no version, and needs its answer as it is now.
    ballot = polled_ballot(state, learner_token(request), afresh=not seen) if state else None
    if not state or ballot is None:
        return HttpResponse(status=410, headers=headers)
    with translation.override(request.path_info.split("/")[1]):
        return HttpResponse(draw_stage(state, ballot), headers={**headers, "Room-Version": state.room.version})
