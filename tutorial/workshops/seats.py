"""Finding a room by its code, and giving out nicknames."""

import unicodedata
from datetime import timedelta
from itertools import count

from django.db import transaction

from tutorial.people.models import Learner
from tutorial.people.throttle import Throttle
from tutorial.workshops.models import Room, Seat

LONGEST_NICKNAME = 24
MOST_SEATS = 2000
# A full room behind one address can get the code wrong twice each, and then some. There are 64 million codes.
WRONG_CODES = Throttle("wrong room code", 5000, timedelta(minutes=10))


def tidy_code(typed: str) -> str:
    """A code typed in any case, with any spaces or dashes."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()


def take_seat(room: Room, learner: Learner, nickname: str, *, is_simulated: bool = False) -> Seat:
    """Seat a learner, once. The second Sam becomes "Sam 2"."""
    with transaction.atomic():
        Room.objects.select_for_update(no_key=True).values("pk").get(pk=room.pk)  # one arrival at a time
        if seat := room.seats.filter(learner=learner).first():
            return seat
        taken = set(room.seats.filter(folded_name__startswith=_folded(nickname)).values_list("folded_name", flat=True))
        names = (f"{nickname} {number}" if number > 1 else nickname for number in count(1))
        name = next(name for name in names if _folded(name) not in taken)
        return room.seats.create(
            learner=learner, group_id=room.group_id, name=name, folded_name=_folded(name), is_simulated=is_simulated
        )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
