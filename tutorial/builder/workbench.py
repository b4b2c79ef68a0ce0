"""The workbench: a request editor whose draft lives in the browser. The server checks it, draws it and forgets it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutorial.builder.compare import Difference, compare
from tutorial.builder.draft import Draft, DraftError
from tutorial.builder.editing.controls import Addition, Control
from tutorial.builder.editing.form import RowForm, new_messages, row_form
from tutorial.builder.editing.settings import model_controls
from tutorial.builder.refusals import with_refusals
from tutorial.builder.strip import Strip, draw
from tutorial.builder.threads import HeldThreads
from tutorial.builder.verdicts import Summary, summarize
from tutorial.formats.verdicts import Mark, overall
from tutorial.rules import Report, RequestReport, check
from tutorial.rules.envelope import open_envelope
from tutorial.rules.threads.link import is_continuation
from tutorial.site.errors import error_response
from tutorial.site.language import language
from tutorial.site.pool import runs_apart


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """What the browser is looking at."""

    request: str = ""  # its position; by default the first with the worst kind of fault, or else the last
    open: str = ""  # the path of the row whose form is wanted
    focus: str = ""  # the path around which a long conversation is unfolded
    tab: str = "blocks"


@dataclass
class Workbench:
    draft: Draft
    viewpoint: Viewpoint = field(default_factory=Viewpoint)
    sent: Sequence[Any] = ()  # requests that came before the draft's: shown and checked, but not editable
    judged: bool = True  # False withholds the result, as an assessment must
    shows_usage: bool = True  # whether the result lists the request's tokens
    unmet: Sequence[str] = ()  # an exercise's goals that are still open, to show beside the verdicts
    remark: str = ""  # about the draft as a whole, to show above it

    @cached_property
    def report(self) -> Report:
        """A view that has already checked `sent` and the draft's requests may assign its report instead."""
        return with_refusals(self.replayed, [*self.sent, *self.draft.requests], self.draft.platform)

    @cached_property
    def replayed(self) -> Report:
        """What the requests show as a log, without what only the practice endpoint knows."""
        return check([*self.sent, *self.draft.requests], **self.draft.options)

    @property
    def last_request(self) -> dict[str, Any]:
        return self.draft.requests[-1]

    @cached_property
    def selected(self) -> int:
        asked = self.viewpoint.request
        if asked.isdecimal() and len(asked) < 9:  # known without the report, which a search for repairs does not need
            return min(int(asked), len(self.sent) + len(self.draft.requests) - 1)
        results = self.report.requests
        editable = range(len(self.sent), len(results))
        worst = max(editable, key=lambda place: _gravity(results[place]))
        return worst if _gravity(results[worst]) else len(results) - 1

    @property
    def is_editable(self) -> bool:
        return self.selected >= len(self.sent)

    @property
    def has_forms(self) -> bool:
        """A batch entry or `extra_body` keeps its parts elsewhere than the strip shows them, so only JSON edits it."""
        return self.is_editable and not {"params", "extra_body"} & self._request(self.selected)["body"].keys()

    @property
    def at(self) -> str:
        """The path, in the draft, of the request that edits go to."""
        return f"requests.{max(self.selected - len(self.sent), 0)}"

    @cached_property
    def strip(self) -> Strip:
        request, result = self._request(self.selected), self.report.requests[self.selected]
        empty_rows = self.has_forms and not self._continues(self.selected)  # it may send neither tools nor a prompt
        return draw(request, result, id="bench", focus=self.viewpoint.focus, empty_rows=empty_rows)

    @cached_property
    def threads(self) -> HeldThreads:
        return HeldThreads([*self.sent, *self.draft.requests], self.draft.options)

    @cached_property
    def held_strip(self) -> Strip | None:
        """What the API puts ahead of the selected request, if that continues a thread."""
        if not self._continues(self.selected):
            return None
        return self.threads.strip(self.selected, self.report.requests[self.selected])

    @property
    def can_compare(self) -> bool:
        """Not where a part of either request is on a thread and unknown."""
        return self.previous is None or all(map(self.threads.is_known, (self.previous, self.selected)))

    @property
    def compares_rebuilt(self) -> bool:
        """Then a difference's path is not one of the draft."""
        return any(map(self._continues, (self.previous or 0, self.selected)))

    def _continues(self, place: int) -> bool:
        return is_continuation(open_envelope(self._request(place)).body)

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.report.requests[self.selected])

    @property
    def timeline(self) -> list[Mark]:
        return [overall(result, language()) for result in self.report.requests]

    @property
    def model_controls(self) -> list[Control]:
        return model_controls(self.at, self._request(self.selected)["body"], self.draft)

    @cached_property
    def form(self) -> RowForm | None:
        row = next((row for row in self.strip.rows if row.path == self.viewpoint.open and not row.folded), None)
        return row_form(self.at, self._request(self.selected), row) if row else None

    @property
    def new_messages(self) -> list[Addition]:
        return new_messages(self.at, self._request(self.selected)["body"], self.strip.message_count, at_end=True)

    @property
    def previous(self) -> int | None:
        """The position of the request before the selected one in its conversation."""
        return self.report.previous(self.selected)

    @property
    def differences(self) -> list[Difference]:
        if self.previous is None or not self.can_compare:
            return []
        before, after = (open_envelope(self.threads.whole(place)).body for place in (self.previous, self.selected))
        return compare(before, after)

    def reply(
        self, request: HttpRequest, template: str = "builder/reply.html", context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """The regions that a check renews. A template of your own calls the `reply` macro and adds its regions."""
        html = render_to_string(template, {"bench": self, **(context or {})}, request)
        response = HttpResponse(html.encode(errors="replace"))  # JSON may hold half of a surrogate pair
        add_never_cache_headers(response)
        return response

    def _request(self, place: int) -> Any:
        return self.sent[place] if place < len(self.sent) else self.draft.requests[place - len(self.sent)]


def _gravity(result: RequestReport) -> int:
    """A failure comes before a loss, and a loss before a doubt."""
    if overall(result, language()).tone == "fail":
        return 3
    return 2 if any(each.outcome.endswith("-lost") for each in result.findings) else int(result.verdict == "uncertain")


class WorkbenchForm(forms.Form):
    draft = forms.Field(required=False)  # `Draft.unpack` checks it
    request = forms.CharField(required=False)
    open = forms.CharField(required=False)
    focus = forms.CharField(required=False)
    tab = forms.CharField(required=False)


def takes_workbench(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Call `view(request, bench, ...)` with the workbench that was posted, or say why it cannot be read.

    The view runs in the pool.
    """

    @runs_apart
    @require_POST
    @wraps(view)
    def reading(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = WorkbenchForm(request.POST)
        form.full_clean()  # a field that is not valid is left out, and so has its default
        packed = form.cleaned_data.pop("draft") or ""
        try:
            return view(request, Workbench(Draft.unpack(packed), Viewpoint(**form.cleaned_data)), *args, **kwargs)
        except DraftError as error:
            remedy = str(error)
        except RecursionError:
            remedy = _("Its JSON is nested too deeply. Undo the last change.")
        return error_response(request, 422, _("This draft cannot be checked"), remedy)

    return reading
