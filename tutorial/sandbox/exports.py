"""A draft as a file to take away."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings

from tutorial.builder.draft import Draft
from tutorial.course import highlight
from tutorial.formats import write
from tutorial.formats.write.masking import Masker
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
    "json": Format("JSON", "request.json", "json", _program(lambda request, platform: write.to_json(request))),
    "python": Format("Python", "request.py", "python", _program(write.to_python)),
    "typescript": Format("TypeScript", "request.ts", "typescript", _program(write.to_typescript)),
    "curl": Format("curl", "request.sh", "bash", _program(write.to_curl)),
}


def preview(text: str, language: str) -> str:
    return highlight(text[:PREVIEW_LENGTH], language)
