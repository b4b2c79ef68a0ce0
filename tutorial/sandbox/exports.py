"""A draft as a file to take away."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from django.conf import settings

from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench
from tutorial.course import highlight
from tutorial.formats import write
from tutorial.formats.write.completion import complete, faults_of
from tutorial.formats.write.masking import Masker
from tutorial.rules import RequestReport, check
from tutorial.rules.values import compact_json

PREVIEW_LENGTH = 20_000


class TooLargeError(Exception):
    """Written out in full, the requests pass what this server takes as a paste."""


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    file_name: str
    language: str
    write: Callable[[Draft, bool], str]  # all but the test write the last request alone, and ignore strictness
    sends: bool = False  # and so needs a whole request
    rewritten: tuple[str, ...] = ()  # fields that its SDK does not send as they are


@dataclass(frozen=True, slots=True)
class Caveats:
    """How the file departs from the selected request."""

    added: list[str]  # headers and fields, with their values
    rule: str = ""  # of a fault that only one of the two has
    cause: Literal["", "practice", "earlier", "other"] = ""


def as_log(requests: Iterable[Any]) -> str:
    """JSON Lines. Each request repeats the one before, so a small draft can make a huge log."""
    lines, size = [], 0
    for request in requests:
        lines.append(compact_json(request) + "\n")
        size += len(lines[-1])
        if size > settings.PASTE_LIMIT:
            raise TooLargeError
    return "".join(lines).encode(errors="backslashreplace").decode()


def as_exported(draft: Draft, chosen: Format) -> tuple[Draft, int]:
    """The requests that the file will hold, and how many credentials are masked in them."""
    masker = Masker()
    requests = masker.requests(draft.requests if chosen is FORMATS["pytest"] else draft.requests[-1:])
    # `assert_conversation` takes what it is given for one conversation.
    return replace(draft, requests=requests, one_conversation=True), len(masker.masks)


def caveats(bench: Workbench, exported: Draft, result: RequestReport, chosen: Format) -> Caveats:
    """`result` is that of the last request of `exported`."""
    shown, alone = faults_of(bench.report.requests[bench.selected]), faults_of(result)
    added, written = [], alone
    if chosen.sends:
        completed = complete(exported.requests[-1], exported.platform)
        added = [f"{name}: {value}" for name, value in completed.added.items()]
        written = {fault for fault in completed.faults if fault.path.partition(".")[0] not in chosen.rewritten}
    if shown == written:
        return Caveats(added)
    if lost := shown - alone:
        if unseen := lost - faults_of(bench.replayed.requests[bench.selected]):
            return Caveats(added, min(unseen).rule, "practice")
        request = bench.draft.requests[bench.selected]
        needs_earlier = lost - faults_of(check([request], **bench.draft.options).requests[0])
        if needs_earlier and len(exported.requests) == 1 and bench.previous is not None:
            return Caveats(added, min(needs_earlier).rule, "earlier")
    return Caveats(added, min(shown ^ written).rule, "other")


def _test(draft: Draft, strict: bool) -> str:
    as_log(draft.requests)  # measures them at a fraction of the cost of laying them out
    return write.to_pytest(draft.requests, platform=draft.platform, strict=strict)


def _program(writer: Callable[..., str]) -> Callable[[Draft, bool], str]:
    def program(draft: Draft, strict: bool) -> str:
        as_log(draft.requests[-1:])
        return writer(draft.requests[-1], platform=draft.platform)

    return program


FORMATS = {
    "pytest": Format("pytest", "test_conversation.py", "python", _test),
    "json": Format("JSON", "request.json", "json", _program(write.to_json)),
    "python": Format("Python", "request.py", "python", _program(write.to_python), sends=True),
    "typescript": Format(
        "TypeScript",
        "request.ts",
        "typescript",
        _program(write.to_typescript),
        sends=True,
        rewritten=("betas", "output_format"),
    ),
    "curl": Format("curl", "request.sh", "bash", _program(write.to_curl), sends=True),
}


def preview(text: str, language: str) -> str:
    return highlight(text[:PREVIEW_LENGTH], language)
