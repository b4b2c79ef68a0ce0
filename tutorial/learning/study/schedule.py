"""When each card and each missed question is next due. The record is the only state: FSRS replays it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache

import fsrs
from django.utils import timezone

from tutorial.course import Card, Course, FramingPair, Question
from tutorial.learning.assessment.takes import without_open_takes
from tutorial.learning.history import Entry
from tutorial.learning.models import Activity

Reviewable = Card | Question | FramingPair

# Whole days and no fuzz, so that one record always gives one schedule.
_SCHEDULER = fsrs.Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=365, enable_fuzzing=False)


@dataclass(frozen=True)
class Booking:
    item: Reviewable
    due: date
    reviewed_today: bool


@dataclass(frozen=True)
class Schedule:
    bookings: list[Booking]  # soonest first
    today: date

    @property
    def due(self) -> list[Booking]:
        return [booking for booking in self.bookings if booking.due <= self.today]

    @property
    def unreviewed(self) -> list[Booking]:
        """What is left for someone who wants to work ahead."""
        return [booking for booking in self.bookings if not booking.reviewed_today]

    @property
    def done_today(self) -> int:
        return len(self.bookings) - len(self.unreviewed)

    @property
    def next_up(self) -> list[Booking]:
        """All that falls due on the first day that has anything."""
        return [booking for booking in self.bookings if booking.due == self.bookings[0].due]


def reviewable(course: Course) -> dict[str, Reviewable]:
    return {id: item for id, item in course.items.items() if isinstance(item, Reviewable) and item.use == "lesson"}


def schedule(course: Course, entries: Iterable[Entry]) -> Schedule:
    """A card is booked from its first rating, and a question or a pair of wordings from its first miss."""
    today, items = timezone.now().date(), reviewable(course)
    days: dict[str, dict[str, bool]] = defaultdict(dict)
    last_review = {}
    for entry in without_open_takes(list(entries)):  # a retake asks questions of the lessons too
        item = items.get(entry.item)
        if item and (entry.item in days or not entry.correct or isinstance(item, Card)):
            # A day counts once, and by its worst answer: being right just after a miss proves nothing.
            days[entry.item][entry.day] = bool(entry.correct) and days[entry.item].get(entry.day, True)
            if entry.activity == Activity.REVIEW:
                last_review[entry.item] = entry.day
    bookings = [
        Booking(items[id], _due(tuple(results.items())), last_review.get(id) == today.isoformat())
        for id, results in days.items()
    ]
    return Schedule(sorted(bookings, key=lambda booking: booking.due), today)


@lru_cache(maxsize=8192)
def _due(results: tuple[tuple[str, bool], ...]) -> date:
    card = fsrs.Card(card_id=0)
    for day, recalled in results:
        rating = fsrs.Rating.Good if recalled else fsrs.Rating.Again
        card, _ = _SCHEDULER.review_card(card, rating, datetime.fromisoformat(day).replace(tzinfo=UTC))
    return card.due.date()
