"""A draft is a whole conversation as the browser holds it, and the text in which it travels.

Each request repeats most of the one before, so the text names every distinct value once. Its first line is an
outline in which `tools`, `system` and each message are line numbers; every later line is one JSON value.
static/js/workbench/draft.js reads and writes the same text.
"""

import base64
import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from tutorial.builder.seals import sealed, unsealed
from tutorial.course import Scenario
from tutorial.formats.envelope import as_sent
from tutorial.formats.packed import SHARED_FIELDS, UNPACKING_ERRORS, Unpacker
from tutorial.rules import CheckOptions, facts
from tutorial.rules.envelope import BETA_HEADER, CONVERSATION_ID, DEFAULT_PLATFORM, open_envelope

MOST_REQUESTS = 1000

_compact = json.JSONEncoder(separators=(",", ":")).encode


class DraftError(ValueError):
    """The text is not a draft that we can check. The message is for the user."""


@dataclass(frozen=True, slots=True)
class Draft:
    requests: list[dict[str, Any]]  # envelopes; "headers" is absent or None when they are unknown
    platform: str = DEFAULT_PLATFORM
    one_conversation: bool = True  # as when it is built by hand; a paste may hold several
    translation: str = ""  # of the exercise that it was begun in

    @classmethod
    def of(
        cls,
        requests: Iterable[Any],
        *,
        platform: str | None = None,
        model: str | None = None,
        betas: Iterable[str] | None = None,
        translation: str = "",
    ) -> "Draft":
        """A draft of what `rules.check` takes, with its options written into each request."""
        header = None if betas is None else ",".join(betas)
        given = list(requests)
        platform = platform or next(iter(named_platforms(given)), DEFAULT_PLATFORM)
        return cls([_envelope(request, model, header) for request in given], platform, translation=translation)

    @classmethod
    def of_scenario(cls, scenario: Scenario) -> "Draft":
        return replace(
            cls.of(scenario.requests, platform=scenario.platform), one_conversation=scenario.one_conversation
        )

    @property
    def options(self) -> CheckOptions:
        return CheckOptions(platform=self.platform, one_conversation=self.one_conversation)

    def pack(self, **notes: Any) -> str:
        """`notes` go in the outline, for the page to read."""
        lines: dict[str, int] = {}

        def number(value: Any) -> int:
            return lines.setdefault(_compact(value), len(lines) + 1)

        outline = [outline_of(request, number) for request in sealed(self.requests, self.platform)]
        joined = {"one_conversation": True} if self.one_conversation else {}
        notes |= {"translation": self.translation} if self.translation else {}
        return "\n".join([_compact({"platform": self.platform, **joined, **notes, "requests": outline}), *lines])

    @classmethod
    def unpack(cls, text: str) -> "Draft":
        try:
            unpacker = Unpacker(text)
            count, platform = len(unpacker.outline["requests"]), unpacker.outline["platform"]
            if not count or platform not in facts.platforms():
                raise ValueError("a draft has a platform and at least one request")
            if count > MOST_REQUESTS:
                raise DraftError(_("A draft holds at most %(n)d requests.") % {"n": MOST_REQUESTS})
            if not isinstance(translation := unpacker.outline.get("translation", ""), str):
                raise ValueError("a translation is named by a string")
            is_one = unpacker.outline.get("one_conversation") is True
            return cls(unsealed(unpacker.requests(), platform), platform, is_one, translation)
        except DraftError:
            raise
        except OverflowError:
            raise DraftError(_("This conversation is too large for the browser. Run “midturn check” on it.")) from None
        except UNPACKING_ERRORS as error:
            raise DraftError(_("This draft cannot be read. Undo the last change, or reset it.")) from error

    def sandbox_url(self) -> str:
        """A link that carries the conversation in its fragment, which a browser never sends to a server."""
        packed = base64.urlsafe_b64encode(zlib.compress(self.pack().encode(), wbits=-15))
        return f"{reverse('sandbox:home')}#draft={packed.decode().rstrip('=')}"


def named_platforms(requests: Sequence[Any]) -> list[str]:
    """Those that the requests say they went to, the latest first. A draft has only one."""
    return list(dict.fromkeys(filter(None, (open_envelope(request).platform for request in reversed(requests)))))


def outline_of(request: dict[str, Any], number: Callable[[Any], int]) -> dict[str, Any]:
    """An envelope with line numbers in place of the values that requests share."""
    body = dict(request["body"])
    body.update({key: number(body[key]) for key in SHARED_FIELDS if key in body})
    if "messages" in body:
        messages = body["messages"]
        body["messages"] = list(map(number, messages)) if isinstance(messages, list) else number(messages)
    return {**request, "body": body}


def _envelope(request: Any, model: str | None, betas: str | None) -> dict[str, Any]:
    opened = open_envelope(request)
    headers, body = opened.headers, opened.body
    if opened.fragment and (model or betas is not None or headers is not None):
        # With a model or headers it is a whole request, and would be faulted for what a list cannot have.
        body = {"model": facts.DEFAULT_MODEL, "max_tokens": 1024, **body}
    if model:
        body["model"] = model
    if opened.batched:
        body = {"custom_id": "draft", "params": body}
    if betas is not None:
        headers = headers or {}
        headers[BETA_HEADER] = ",".join(filter(None, [headers.get(BETA_HEADER), betas]))
    known = {CONVERSATION_ID: opened.conversation_id, "headers": headers}
    recorded = opened.recording.as_fields() if opened.recording else {}
    envelope = {name: value for name, value in known.items() if value is not None} | recorded | {"body": body}
    return dict(as_sent(envelope))
