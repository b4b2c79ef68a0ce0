"""A draft as a link and as a file. Each is offered only if it gets the verdicts that the draft gets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.http import HttpRequest

from tutorial.builder.draft import Draft
from tutorial.builder.seals import without_record
from tutorial.builder.text import printable
from tutorial.builder.workbench import Workbench
from tutorial.formats import ReadError, read
from tutorial.formats.envelope import api_headers, on_platform
from tutorial.formats.packed import REFUSED
from tutorial.formats.write.masking import Masker
from tutorial.rules import Report, facts
from tutorial.rules.aliases import FAST, Aliases
from tutorial.rules.envelope import open_envelope
from tutorial.rules.threads.link import thread_record
from tutorial.rules.values import JsonObject, as_text, compact_json
from tutorial.sandbox.exports import TooLargeError, as_log
from tutorial.sandbox.sharing.comparison import Mismatch, first_mismatch
from tutorial.sandbox.sharing.phrases import phrases_for
from tutorial.sandbox.sharing.shape import Shaper
from tutorial.site.links import shared_url

LONGEST_LINK = 8000  # characters; mail and chat programs cut longer ones
LONGEST_PREVIEW = 100_000  # more than a link holds of any ordinary text


@dataclass(frozen=True, slots=True)
class Form:
    """The link or the file. Without `text`, it would change a verdict or else is too large."""

    text: str = ""
    mismatch: Mismatch | None = None


@dataclass(frozen=True, slots=True)
class Copy:
    """What is shared in the place of a draft."""

    draft: Draft
    original: Report
    renamed: Mapping[str, str]
    masked: int = 0  # how many credentials

    @classmethod
    def without_text(cls, bench: Workbench) -> "Copy":
        """What a log recorded is left out, but for a thread's replies, so this copy has the predicted verdicts."""
        unrecorded = [without_record(each) | thread_record(open_envelope(each)) for each in _unaliased(bench.draft)]
        if unrecorded != bench.draft.requests:
            bench = Workbench(replace(bench.draft, requests=unrecorded))
        requests = [_as_logged(_with_api_headers(request)) for request in bench.draft.requests]
        shaper = Shaper(requests, phrases_for(requests, bench.report))
        return cls(replace(bench.draft, requests=shaper.requests), bench.report, shaper.renamed)

    @classmethod
    def with_text(cls, bench: Workbench) -> "Copy":
        masker = Masker()
        requests = [masker.value(_with_api_headers(request)) for request in bench.draft.requests]
        return cls(replace(bench.draft, requests=requests), bench.report, masker.renamed, len(masker.masks))

    def link(self, request: HttpRequest) -> Form:
        link = shared_url(request, self.draft.sandbox_url())
        return self._proved(link, self.draft) if len(link) <= LONGEST_LINK else Form()

    def file(self) -> Form:
        """It is proved as a sandbox would read it, where only the lines name their platform and their conversation."""
        requests = list(map(_as_logged, self.draft.requests))
        if self.draft.one_conversation and len(requests) > 1:
            requests = [request | {"conversation_id": "shared"} for request in requests]
        try:
            log = as_log(on_platform(request, self.draft.platform) for request in requests)
            reopened = Draft.of(read(log))
        except TooLargeError:
            return Form()
        except ReadError:
            return Form(mismatch=Mismatch(1, "request"))
        return self._proved(log, replace(reopened, one_conversation=False))

    def contents(self) -> str:
        """All that is shared: each distinct setting, prompt, tool list and message, one to a line."""
        lines: dict[str, None] = {}
        seen: set[tuple[str, int]] = set()
        for request in self.draft.requests:
            for name, value in _parts(request):
                if (name, id(value)) not in seen:
                    seen.add((name, id(value)))
                    lines[name + compact_json(value)] = None
        return printable("\n".join(lines))

    def _proved(self, text: str, draft: Draft) -> Form:
        mismatch = first_mismatch(self.original, Workbench(draft).report, self.renamed)
        return Form("" if mismatch else text, mismatch)


def _unaliased(draft: Draft) -> list[JsonObject]:
    """Each request names its model, where only the recorded replies did."""
    aliases, envelopes = Aliases(), list(map(open_envelope, draft.requests))
    for envelope in envelopes:
        aliases.note(envelope, draft.platform)
    requests, platform = [], facts.platforms()[draft.platform]
    for request, envelope in zip(draft.requests, envelopes, strict=True):
        alias = as_text(envelope.body.get("model"))
        model = aliases.get(alias)
        named = model and request["body"] | {"model": platform.spell(model.id) + FAST * alias.endswith(FAST)}
        requests.append(request | {"body": named} if named else request)
    return requests


def _with_api_headers(request: JsonObject) -> JsonObject:
    headers = request.get("headers")
    return request | {"headers": api_headers(headers)} if isinstance(headers, dict) else request


def _as_logged(request: JsonObject) -> JsonObject:
    """Neither a file nor stand-ins for its signatures can keep a practice call's refusal."""
    return {name: value for name, value in request.items() if name != REFUSED}


def _parts(request: JsonObject) -> list[tuple[str, Any]]:
    body = dict(request["body"])
    messages = body.pop("messages") if isinstance(body.get("messages"), list) else []
    fields = [*(field for field in request.items() if field[0] != "body"), *body.items()]
    return [*((f"{name}: ", value) for name, value in fields), *(("", message) for message in messages)]
