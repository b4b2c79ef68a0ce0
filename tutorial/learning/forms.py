"""What a learner's pages send, and the answers that it stands for."""

from collections.abc import Iterable
from typing import Any, TypeVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from tutorial.course import Card, FramingPair, Item, Question, Shown
from tutorial.learning.attempts import Answer
from tutorial.learning.models import Kind
from tutorial.learning.questions import answer_to
from tutorial.site.errors import RefusedError
from tutorial.site.forms import ButtonField, NumberField, cleaned

T = TypeVar("T", bound=Item)


class ItemForm(forms.Form):
    item = forms.CharField()
    version = forms.CharField()


class SeedForm(forms.Form):
    seed = NumberField()


class FramingForm(SeedForm):
    side = forms.IntegerField(min_value=1, max_value=2)


class RatingForm(forms.Form):
    rating = forms.ChoiceField(choices={"again": "again", "known": "known"})


class QuestionForm(forms.Form):
    """A field for each group of options or, in a question of order, for each message."""

    def __init__(self, data: QueryDict, shown: Shown) -> None:
        super().__init__(data)
        self.shown = shown
        if shown.kind == "order":
            self.fields = {f"place-{token}": NumberField() for token in shown.ids}
        else:
            self.fields = {group.name: forms.CharField() for group in shown.groups}

    def clean(self) -> dict[str, Any]:
        tokens = list(self.cleaned_data.values())
        if self.shown.kind == "order":
            placed = {place: name.removeprefix("place-") for name, place in self.cleaned_data.items()}
            tokens = [placed.get(place, "") for place in range(1, len(self.fields) + 1)]
        if (given := self.shown.answer(tokens)) is None:
            raise forms.ValidationError("This is not a whole answer.")
        return {"given": given}


class PageForm(forms.Form):
    read = ButtonField()
    take = NumberField(required=False)  # of the quiz


class AssessmentForm(forms.Form):
    finish = ButtonField()
    take = NumberField(required=False)


class PlacementForm(forms.Form):
    unknown = ButtonField()


class HelpForm(forms.Form):
    help = forms.IntegerField(min_value=1)


class RepairForm(forms.Form):
    edited = forms.NullBooleanField()  # false when the browser brought back an old draft, or only redraws it
    resumed = forms.BooleanField(required=False)  # an edit whose page was left before its check had come back
    origin = forms.CharField(required=False)  # see tries.py


class ReplaceLinkForm(forms.Form):
    token = forms.CharField(required=False)


class ImportForm(forms.Form):
    file = forms.FileField()


class LeaveForm(forms.Form):
    group = NumberField()


def already_answered() -> RefusedError:
    """For another answer where the first is final. The same one again is a double submit, and is no fault."""
    remedy = _("Your first answer is final, so this one was not recorded. Go back or reload the page to carry on.")
    return RefusedError(409, _("You have already answered this one"), remedy)


def stale() -> RefusedError:
    return RefusedError(409, _("This page is out of date"), _("Reload it to carry on. Your progress is safe."))


def _incomplete() -> RefusedError:
    return RefusedError(400, _("That answer is not complete"), _("Make one choice for each part and send it again."))


def sent_item(data: QueryDict, items: Iterable[T]) -> T:
    """The item that a form is about, provided that it has not been edited since the page was drawn."""
    sent = cleaned(ItemForm(data), stale)
    for item in items:
        if (item.id, item.content_hash) == (sent["item"], sent["version"]):
            return item
    raise stale()


def sent_answer(data: QueryDict, item: Item, seed: int | None = None) -> Answer:
    """Mark a rating, a pick or an answer. The form says how a question was shuffled, unless `seed` does."""
    if isinstance(item, Card):
        rating = cleaned(RatingForm(data), _incomplete)["rating"]
        return Answer.to(item, Kind.CARD, rating == "known", rating)
    if isinstance(item, FramingPair):
        sent = cleaned(FramingForm(data), _incomplete)
        sides = ["stronger" if text is item.stronger else "weaker" for text in item.sides(sent["seed"])]
        picked, shown = sides[sent["side"] - 1], {"seed": sent["seed"], "options": sides}
        return Answer.to(item, Kind.FRAMING, picked == "stronger", picked, shown=shown)
    if not isinstance(item, Question):
        raise stale()
    seed = cleaned(SeedForm(data), _incomplete)["seed"] if seed is None else seed
    return answer_to(item, seed, cleaned(QuestionForm(data, item.present(seed)), _incomplete)["given"])
