"""Where a room is: one phase of one step, written as a place such as "3.vote1". Also the ways on from there."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from tutorial.course import Item, Question, Walkthrough
from tutorial.workshops.models import Room
from tutorial.workshops.plans import Content, PlanStep

ROUNDS = {"vote1": 1, "vote2": 2}
QUESTION_PHASES = {
    "once": ("vote1", "reveal"),
    "twice": ("vote1", "discuss", "vote2", "reveal"),
    "before": ("vote1",),
    "after": ("vote2", "reveal"),
}


@dataclass(frozen=True)
class Move:
    place: str
    label: str


class RoomState:
    def __init__(self, room: Room, place: str | None = None) -> None:
        """The room's present state, or another of its places. Raises LookupError for a step that it lacks."""
        position, _dot, phase = (place or room.place).partition(".")
        self.room = room
        self.position = {str(number): number for number in range(len(room.steps))}[position]
        self.step = PlanStep(**room.steps[self.position])
        self.content: Content | None = self.step.content
        # A reveal takes the step's other phases away, and an edit to a lesson can take any.
        self.phase = phase if phase in self._phases else self._phases[0]
        self._identity = room.key, self.place, self.content

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        """Equal states look the same on a phone, so a state can be a cache key."""
        return isinstance(other, RoomState) and self._identity == other._identity

    @property
    def place(self) -> str:
        return self._at(self.phase)

    @property
    def kind(self) -> str:
        return "missing" if self.step.is_missing else self.step.kind

    @property
    def round(self) -> int | None:
        """The vote that is open, if one is."""
        return ROUNDS.get(self.phase)

    @property
    def is_revealed(self) -> bool:
        return self.phase == "reveal"

    @property
    def content_hash(self) -> str:
        return self.content.content_hash if isinstance(self.content, Item) else ""

    @cached_property
    def _was_revealed(self) -> bool:
        """By item, since an opening question gets its answer at another step."""
        return any(self.room.steps[position]["item"] == self.step.item for position in self.room.revealed)

    @cached_property
    def _phases(self) -> tuple[str, ...]:
        if self.content and self._was_revealed:
            return ("reveal",)  # a vote or a repair made now would rewrite the results
        if isinstance(self.content, Walkthrough):
            return tuple(str(number) for number in range(1, len(self.content.steps) + 1))
        if isinstance(self.content, Question):
            # The presenter may call a second vote that the plan did not foresee.
            return QUESTION_PHASES["twice" if self.step.votes == "once" else self.step.votes]
        return ("work", "reveal") if self.content else ("show",)

    @property
    def _route(self) -> tuple[str, ...]:
        """The phases that "next" and "back" go through."""
        planned = QUESTION_PHASES[self.step.votes] if isinstance(self.content, Question) else self._phases
        return planned if self.phase in planned and not self._was_revealed else self._phases

    @property
    def onward(self) -> Move | None:
        if later := self._route[self._route.index(self.phase) + 1 :]:
            return self._move(later[0])
        if self.position + 1 == len(self.room.steps):
            return None
        following = RoomState(self.room, str(self.position + 1))
        label = _("Finish") if following.kind == "end" else _("Start") if self.kind == "lobby" else _("Next step")
        return Move(following.place, label)

    @property
    def back(self) -> Move | None:
        if earlier := self._route[: self._route.index(self.phase)]:
            return Move(self._at(earlier[-1]), _("Back"))
        if not self.position:
            return None
        previous = RoomState(self.room, str(self.position - 1))
        # Going back over a step that was skipped must not give its answer away.
        is_secret = "reveal" in previous._phases and not previous._was_revealed
        return Move(previous._at(previous._phases[0 if is_secret else -1]), _("Back"))

    @property
    def alternative(self) -> Move | None:
        """After a first vote: whichever of discussing and revealing is not the planned way on."""
        if self.phase != "vote1" or self.step.is_asked_again:
            return None
        return self._move("reveal" if self.step.votes == "twice" else "discuss")

    def _at(self, phase: str) -> str:
        return f"{self.position}.{phase}"

    def _move(self, phase: str) -> Move:
        labels = {
            "discuss": _("Close the vote and discuss"),
            "vote2": _("Open the second vote"),
            "reveal": _("Reveal the answer") if self.step.kind == "question" else _("Show the solution"),
        }
        return Move(self._at(phase), labels.get(phase, _("Next step")))
