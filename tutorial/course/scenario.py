"""A conversation as a lesson shows it: the requests in the order sent, judged by the rule module."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from tutorial import rules
from tutorial.course.conversations import Phrasebook
from tutorial.rules.request import Request, parse

Json = Any
Envelope = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Scenario:
    requests: tuple[Envelope, ...]  # shared between visitors: copy one before changing it
    platform: str = "claude-api"
    claims: tuple[str, ...] = ()  # conditions that the author says the last request meets
    abridged: Mapping[str, str] = field(default_factory=dict, repr=False)  # long shared text -> its opening
    one_conversation: bool = True
    phrasebook: Phrasebook = field(default=Phrasebook(), repr=False)
    _translated: dict[str, "Scenario"] = field(default_factory=dict, init=False, repr=False)

    def in_language(self, lang: str) -> "Scenario":
        if lang not in self.phrasebook.phrases:
            return self
        if lang not in self._translated:
            requests = tuple(self.phrasebook.translated(self.requests, lang))
            self._translated[lang] = replace(self, requests=requests, phrasebook=Phrasebook())
        return self._translated[lang]

    @property
    def request(self) -> Envelope:
        return self.requests[-1]

    @property
    def messages(self) -> list[Json]:
        return list(self.request["body"]["messages"])

    @cached_property
    def parsed(self) -> Request:
        """The last request."""
        return parse(self.request, self.platform)

    @cached_property
    def report(self) -> "rules.Report":
        return rules.check(self.requests, platform=self.platform, one_conversation=self.one_conversation)

    @property
    def result(self) -> "rules.RequestReport":
        return self.report.requests[-1]

    @cached_property
    def short_request(self) -> Envelope:
        """The last request for a code example: long shared prompts are cut to their opening."""
        return {**self.request, "body": self._abridge(self.request["body"])}

    def ending_in(self, request: Json) -> "Scenario":
        return replace(self, requests=(*self.requests[:-1], request), claims=())

    def with_body(self, **fields: Json) -> "Scenario":
        return self.ending_in({**self.request, "body": {**self.request["body"], **fields}})

    def _abridge(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {key: self._abridge(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._abridge(item) for item in value]
        if isinstance(value, str):
            for text, opening in self.abridged.items():
                value = value.replace(text, opening)
        return value
