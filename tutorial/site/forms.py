"""What the forms of several apps need."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.core.exceptions import BadRequest


class ButtonField(forms.Field):
    """Whether the submit button of this name was pressed, whatever its value."""

    def clean(self, value: Any) -> bool:
        return value is not None


class NumberField(forms.IntegerField):
    """An id, a place or a seed, within what every database can compare."""

    def __init__(self, *, required: bool = True) -> None:
        super().__init__(required=required, min_value=0, max_value=10**9 - 1)


def cleaned(form: forms.BaseForm, refusal: Callable[[], Exception] = BadRequest) -> dict[str, Any]:
    """The values of a form that nobody types into, and that has therefore no place to show its errors."""
    if not form.is_valid():
        raise refusal()
    return form.cleaned_data


def whole_number(text: str | None) -> int | None:
    """A number in an address, where a bad one counts as none."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
