"""The server's side of Run. It sends scenarios and grades the requests that come back; it never runs the code."""

import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from django import forms
from django.conf import settings
from django.core.exceptions import BadRequest
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from tutorial.course import Lab
from tutorial.labs import CutShortError, Result, Round, advance, begin
from tutorial.learning.forms import sent_item, stale
from tutorial.learning.labs.results import Halt, told
from tutorial.site.errors import RefusedError
from tutorial.site.forms import cleaned
from tutorial.site.language import language

LONGEST_CODE = 30_000  # characters
OTHER_FIELDS = 4 * LONGEST_CODE + 10_000  # bytes that an upload needs beside the outcomes


class CodeForm(forms.Form):
    language = forms.ChoiceField()
    code = forms.Field(required=False)

    def __init__(self, request: HttpRequest, lab: Lab) -> None:
        super().__init__(request.POST)
        self.fields["language"] = forms.ChoiceField(choices={syntax: syntax for syntax in lab.starter})

    def clean_code(self) -> str:
        """A form sends each line break as two characters, and PostgreSQL cannot store a NUL."""
        code: str = (self.cleaned_data["code"] or "").replace("\r\n", "\n").replace("\0", "\ufffd")
        if len(code) > LONGEST_CODE:
            remedy = _("A lab takes up to %(limit)s characters. Your draft is kept.") % {"limit": LONGEST_CODE}
            raise RefusedError(413, _("This code is too long"), remedy)
        return code


class RunForm(CodeForm):
    ticket = forms.CharField(required=False)
    outcomes = forms.Field(required=False)
    is_cut = forms.BooleanField(required=False)
    halt = forms.Field(required=False)
    began_as_solution = forms.BooleanField(required=False)


@dataclass(frozen=True)
class Run:
    """One that is over."""

    syntax: str
    code: str
    began_as_solution: bool
    ending: Result | Halt

    @property
    def passed(self) -> bool:
        return isinstance(self.ending, Result) and self.ending.passed


def answer_run(request: HttpRequest, lab: Lab, conclude: Callable[[Run], Mapping[str, object]]) -> HttpResponse:
    """Answer one round. After the last, `conclude` stores what is to be stored and adds to the templates' context."""
    sent_item(request.POST, [lab])
    sent, signer = cleaned(RunForm(request, lab)), Signer(salt=f"lab {lab.id} {lab.content_hash}")
    step = _next_step(lab, sent, signer)
    if isinstance(step, Round):
        reply = {"ticket": signer.sign(step.ticket), "job": step.job, "room": settings.PASTE_LIMIT - OTHER_FIELDS}
    else:
        run = Run(sent["language"], sent["code"], sent["began_as_solution"], step)
        reply = told(lab, run.syntax, step, conclude(run))
    response = JsonResponse(reply)
    add_never_cache_headers(response)
    return response


def _next_step(lab: Lab, sent: dict[str, Any], signer: Signer) -> Round | Result | Halt:
    """The ticket is signed so that the seed, and the language of the texts, are always the server's."""
    try:
        if sent["halt"]:
            return msgspec.convert(json.loads(sent["halt"]), Halt)
        if not sent["ticket"]:
            return begin(lab.suite, secrets.randbelow(10**9), language())
        outcomes = json.loads(sent["outcomes"] or "")
        return advance(lab.suite, signer.unsign(sent["ticket"]), outcomes, is_cut=sent["is_cut"])
    except CutShortError:
        return Halt("oversize")
    except BadSignature:
        raise stale() from None
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise BadRequest from None
