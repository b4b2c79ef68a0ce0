"""Opening, changing and deleting rooms."""

import secrets
import time
from collections.abc import Iterable
from functools import lru_cache

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone

from tutorial.learning.models import LearnerGroup
from tutorial.people.models import Learner
from tutorial.workshops import rehearsal, repairs
from tutorial.workshops.models import Room
from tutorial.workshops.plans import PlanStep, running_order, stored_steps
from tutorial.workshops.states import RoomState

# No vowels, so no words, and no two characters that look alike from the back of a room.
CODE_ALPHABET = "CDFGHJKMNPRTVWXY3479"
CODE_LENGTH = 6
LOOKS_PER_SECOND = 10


def open_room(host: User, title: str, steps: Iterable[PlanStep], *, key: str = "", is_rehearsal: bool = False) -> Room:
    """Open a room in its lobby. Asking again with the same `key` gives the same room."""
    key, order = key or secrets.token_hex(16), stored_steps(running_order(steps))
    while not (room := Room.objects.filter(key=key).first()):
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
        try:
            with transaction.atomic():
                group = LearnerGroup.objects.create()
                room = Room.objects.create(
                    host=host, group=group, key=key, code=code, title=title, steps=order, is_rehearsal=is_rehearsal
                )
                if is_rehearsal:
                    rehearsal.fill(room)
        except IntegrityError:
            if not (Room.objects.filter(key=key) | Room.objects.filter(code=code)).exists():
                raise
    return room


def move(room: Room, seen: str, target: RoomState) -> None:
    """Go to `target` only if the room is still at the place that the presenter saw, so that no step is skipped."""
    if seen != RoomState(room).place:
        return
    # Stepping back into the lobby undoes a false start. Returning there later, to show the code, leaves the clock on.
    is_false_start = not target.position and RoomState(room).position <= 1
    started_at = None if is_false_start else room.started_at or timezone.now()
    revealed = sorted({*room.revealed, target.position}) if target.is_revealed else room.revealed
    with transaction.atomic():
        unmoved = Room.objects.filter(pk=room.pk, place=room.place)
        if unmoved.update(place=target.place, started_at=started_at, revealed=revealed, version=F("version") + 1):
            repairs.project(room, None)
            if room.is_rehearsal:
                rehearsal.take_part(target)
    _room_during.cache_clear()


def change(room: Room, **fields: object) -> None:
    """Set fields, and have every screen look again."""
    Room.objects.filter(pk=room.pk).update(**fields, version=F("version") + 1)
    _room_during.cache_clear()


def delete(room: Room) -> None:
    """People keep their answers, which only lose their tie to the room. Simulated people go with it."""
    with transaction.atomic():
        Learner.objects.filter(pk__in=room.seats.filter(is_simulated=True).values("learner")).delete()
        room.group.delete()
    _room_during.cache_clear()


def present_state(key: str) -> RoomState | None:
    room = Room.objects.filter(key=key).first()
    return RoomState(room) if room else None


def recent_state(key: str) -> RoomState | None:
    """The room as it was a tenth of a second ago at most: a thousand polls a second then cost ten queries."""
    return _room_during(key, int(time.monotonic() * LOOKS_PER_SECOND))


@lru_cache(maxsize=256)
def _room_during(key: str, _tick: int) -> RoomState | None:
    return present_state(key)
