import uuid
from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutorial.course.short_path import plan
from tutorial.learning.content import current_course
from tutorial.learning.models import Start
from tutorial.people.names import tidy_name
from tutorial.teams.models import Cohort, earliest_today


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
    requires_labs = forms.BooleanField(required=False)

    def clean_due(self) -> date | None:
        due: date | None = self.cleaned_data["due"]
        if due and due < earliest_today() and due != self.initial.get("due"):
            raise forms.ValidationError(_("That date has passed."))
        return due


class NewCohortForm(CohortForm):
    start = forms.ChoiceField(choices=Start.choices, required=False)

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        chosen["start"] = chosen.get("start") or Start.LESSONS.value
        if chosen["start"] == Start.SHORT_PATH:  # the path says what it holds, whatever is ticked
            self.errors.pop("lessons", None)
            chosen |= {"lessons": [plan().lesson], "requires_labs": True}
        return chosen


class SettingsForm(CohortForm):
    """Saves only what was changed on its page, so that an old tab does not undo a newer change."""

    def __init__(self, data: QueryDict | None, cohort: Cohort) -> None:
        super().__init__(data, initial={"name": cohort.name, "due": cohort.due, "lessons": cohort.group.lessons})
        self.stored = {"name": cohort.name, "due": str(cohort.due or ""), "lessons": " ".join(cohort.group.lessons)}
        self.initial["requires_labs"] = cohort.group.requires_labs
        self.stored["requires_labs"] = str(cohort.group.requires_labs)
        for name in ("lessons", "requires_labs"):
            self.fields[name].disabled = cohort.group.start == Start.SHORT_PATH
        # The settings as the page showed them, which it sends back in hidden fields.
        self.shown = {name: self.data.get(f"was_{name}", now) for name, now in self.stored.items()}

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        for name in {"name", "due"} & chosen.keys():
            self._merge_text(name)
        if "lessons" in chosen:
            self._merge_lessons()
        if str(chosen["requires_labs"]) == self.shown["requires_labs"]:
            chosen["requires_labs"] = self.initial["requires_labs"]
        return chosen

    def clean_due(self) -> date | None:
        """A date that has passed may stand if it is the one that the page showed."""
        due: date | None = self.cleaned_data["due"]
        return due if str(due) == self.shown["due"] else super().clean_due()

    def _merge_text(self, name: str) -> None:
        typed, now = str(self.cleaned_data[name] or ""), self.stored[name]
        if typed == self.shown[name]:
            self.cleaned_data[name] = self.initial[name]
        elif now not in (typed, self.shown[name]):
            self.shown[name] = now
            warning = _("Meanwhile this was changed to “%(value)s” somewhere else. Save again to replace that.")
            self.add_error(name, warning % {"value": now})

    def _merge_lessons(self) -> None:
        ticked, shown = set(self.cleaned_data["lessons"]), set(self.shown["lessons"].split())
        # A lesson that fails to load today could not be ticked, and may be back tomorrow.
        offered = {lesson.slug for lesson in current_course().lessons}
        lessons = (set(self.initial["lessons"]) - ((shown & offered) - ticked)) | (ticked - shown)
        self.cleaned_data["lessons"] = sorted(lessons)
        if not lessons & offered:
            self.shown["lessons"] = self.stored["lessons"]
            warning = _("Meanwhile these lessons were taken off the path. Save again to put them back.")
            self.add_error("lessons", warning)


class NameForm(forms.Form):
    name = NameField()


class SharingForm(forms.Form):
    """The box's value lists the attempts that its page offered, so a tick agrees to those and to no others."""

    earlier = forms.CharField(required=False)

    def clean_earlier(self) -> set[int]:
        listed = self.cleaned_data["earlier"].split()
        return {int(pk) for pk in listed if pk.isascii() and pk.isdecimal() and len(pk) < 20}


class JoinForm(OnceForm, NameForm, SharingForm):
    labs = forms.BooleanField(required=False)  # only a page whose terms name the code of labs sends it


class LinkForm(forms.Form):
    action = forms.ChoiceField(choices={"open": "open", "close": "close", "renew": "renew"})
    code = forms.CharField(required=False)  # of the link that the page showed
