import uuid
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutorial.learning.content import current_course
from tutorial.people.names import tidy_name
from tutorial.teams.models import earliest_today


class NameField(forms.CharField):
    """One line that shows something. Anything else about a name is its owner's choice."""

    def __init__(self) -> None:
        super().__init__(max_length=80, error_messages={"required": gettext_lazy("Type a name.")})

    def to_python(self, value: Any) -> str:
        return tidy_name(super().to_python(value) or "")


class OnceForm(forms.Form):
    """A form that can tell a repeated submit from a new one."""

    key = forms.UUIDField(required=False)

    def clean_key(self) -> uuid.UUID:
        return self.cleaned_data["key"] or uuid.uuid4()

    @property
    def page_key(self) -> uuid.UUID:
        return uuid.uuid4()


class CohortForm(OnceForm):
    name = NameField()
    due = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    lessons = forms.MultipleChoiceField(
        choices=lambda: [(lesson.slug, lesson.slug) for lesson in current_course().lessons],
        error_messages={
            "required": gettext_lazy("Pick at least one lesson."),
            "invalid_choice": gettext_lazy("The course has changed. Pick the lessons again."),
        },
    )

    def clean_due(self) -> date | None:
        due: date | None = self.cleaned_data["due"]
        if due and due < earliest_today() and due != self.initial.get("due"):
            raise forms.ValidationError(_("That date has passed."))
        return due


class NameForm(forms.Form):
    name = NameField()


class SharingForm(forms.Form):
    """The box's value lists the attempts that its page offered, so a tick agrees to those and to no others."""

    earlier = forms.CharField(required=False)

    def clean_earlier(self) -> set[int]:
        listed = self.cleaned_data["earlier"].split()
        return {int(pk) for pk in listed if pk.isascii() and pk.isdecimal() and len(pk) < 20}


class JoinForm(OnceForm, NameForm, SharingForm):
    pass


class LinkForm(forms.Form):
    action = forms.ChoiceField(choices={"open": "open", "close": "close", "renew": "renew"})
    code = forms.CharField(required=False)  # of the link that the page showed
