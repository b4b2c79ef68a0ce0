"""What a host's and a participant's pages send."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.core.signing import BadSignature, Signer
from django.http import QueryDict
from django.utils.translation import gettext as _

from tutorial.people.names import tidy_name
from tutorial.site.forms import ButtonField, NumberField
from tutorial.workshops.models import LONGEST_TITLE
from tutorial.workshops.plans import MOST_STEPS, PARTS, USUAL_MINUTES, VOTES, PlanStep, reworded
from tutorial.workshops.seats import LONGEST_NICKNAME

MOST_MINUTES = 240
LONGEST_TEXT = 4000


class ProseField(forms.CharField):
    """A browser counts a line break as one character, but sends two."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length=max_length, required=False)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\0", "")


class WordsField(forms.Field):
    """A step's words in every language. They travel with the step, signed, so that they come back as they left."""

    def prepare_value(self, value: Any) -> Any:
        return self._signer().sign_object(value, compress=True) if isinstance(value, dict) else value

    def to_python(self, value: Any) -> Any:
        try:
            return self._signer().unsign_object(value) if value else {}
        except BadSignature:
            raise BadRequest from None

    def _signer(self) -> Signer:
        return Signer(salt="a step's words")


class StartForm(forms.Form):
    nonce = forms.CharField(required=False)
    rehearse = ButtonField()


class PlanForm(forms.Form):
    """With `StepFormSet`, it carries the whole plan, so a button never loses what was typed beside it."""

    title = ProseField(LONGEST_TITLE)
    revision = NumberField()
    do = forms.CharField(required=False)  # the button: "save", "start", "rehearse", or a change for `plans.change`


class StepForm(forms.Form):
    kind = forms.ChoiceField(choices={kind: kind for kind in USUAL_MINUTES})
    item = forms.CharField(required=False, max_length=200)
    minutes = forms.IntegerField(required=False, min_value=0, max_value=MOST_MINUTES)
    votes = forms.ChoiceField(required=False, choices={votes: votes for votes in VOTES})
    title = ProseField(LONGEST_TITLE)
    text = ProseField(LONGEST_TEXT)
    notes = ProseField(LONGEST_TEXT)
    words = WordsField(required=False)

    @property
    def step(self) -> PlanStep:
        """As far as the form is valid."""
        values = self.cleaned_data if self.is_bound else self.initial
        kind, minutes = values.get("kind", "talk"), values.get("minutes")
        minutes = USUAL_MINUTES[kind] if minutes is None else minutes
        title, text, notes = (reworded(values.get("words", {}).get(part, {}), values.get(part, "")) for part in PARTS)
        return PlanStep(kind, values.get("item", ""), minutes, values.get("votes") or VOTES[0], title, text, notes)


StepFormSet = forms.formset_factory(StepForm, extra=0, max_num=MOST_STEPS, absolute_max=MOST_STEPS, validate_max=True)


class NicknameForm(forms.Form):
    nickname = forms.Field(required=False)

    def clean_nickname(self) -> str:
        nickname = tidy_name((self.cleaned_data["nickname"] or "")[:200])
        if not 0 < len(nickname) <= LONGEST_NICKNAME:
            raise forms.ValidationError(
                _("Choose a nickname of 1 to %(most)d characters.") % {"most": LONGEST_NICKNAME}
            )
        return nickname


class VoteForm(forms.Form):
    """Which vote an answer is for."""

    place = forms.CharField()
    version = forms.CharField()


class MoveForm(forms.Form):
    to = forms.CharField()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["from"] = forms.CharField()  # the place that the presenter's screen showed


class SpotlightForm(forms.Form):
    repair = NumberField(required=False)


class LockForm(forms.Form):
    locked = forms.ChoiceField(choices={"yes": "yes", "no": "no"})


class RemoveForm(forms.Form):
    seat = NumberField()
