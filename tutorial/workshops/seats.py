"""Finding a room by its code, and giving out nicknames."""

import unicodedata
from datetime import timedelta
from itertools import count

from django.db import transaction

from tutorial.people.models import Learner
from tutorial.people.names import plain_name
from tutorial.people.throttle import Throttle
from tutorial.workshops.models import Room, Seat

LONGEST_NICKNAME = 24
MOST_SEATS = 2000
# A full room behind one address can get the code wrong twice each, and then some. There are 64 million codes.
WRONG_CODES = Throttle("wrong room code", 5000, timedelta(minutes=10))


def tidy_code(typed: str) -> str:
    """A code typed in any case, with any spaces or dashes."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()


def take_seat(room: Room, learner: Learner, nickname: str, *, is_simulated: bool = False, arrival: str = "") -> Seat:
    """Seat a learner, once. The second Sam becomes "Sam 2"."""
    with transaction.atomic():
        _wait_in_line(room)
        if seat := room.seats.filter(learner=learner).first():
            return seat
        taken = set(room.seats.filter(folded_name__startswith=_folded(nickname)).values_list("folded_name", flat=True))
        names = (f"{nickname} {number}" if number > 1 else nickname for number in count(1))
        name = next(name for name in names if _folded(name) not in taken)
        fields = {"name": name, "folded_name": _folded(name), "is_simulated": is_simulated, "arrival": arrival}
        return room.seats.create(learner=learner, group_id=room.group_id, **fields)


def seat_newcomer(room: Room, nickname: str, arrival: str) -> Seat:
    """Seat someone who has no record yet. Until a reply brings them its cookie, `arrival` is all that knows them."""
    with transaction.atomic():
        _wait_in_line(room)
        return unused_seat(room, arrival) or take_seat(room, Learner.objects.create(), nickname, arrival=arrival)


def unused_seat(room: Room, arrival: str) -> Seat | None:
    """Once a record holds answers its cookie has arrived, and nothing else may open it."""
    return room.seats.filter(arrival=arrival, learner__attempts=None).select_related("learner").first()


def by_name(room: Room) -> list[Seat]:
    return sorted(room.seats.all(), key=lambda seat: (plain_name(seat.name), seat.pk))


def _wait_in_line(room: Room) -> None:
    """One arrival at a time, until the transaction ends."""
    Room.objects.select_for_update(no_key=True).values("pk").get(pk=room.pk)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
