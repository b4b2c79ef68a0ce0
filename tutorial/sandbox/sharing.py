"""A draft with anything like a key taken out, for a link or a file."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from tutorial.builder.draft import Draft
from tutorial.builder.text import printable
from tutorial.rules.secrets import MASK, mask
from tutorial.rules.values import compact_json

LONGEST_LINK = 8000  # characters; mail and chat programs cut longer ones
CONTEXT = 40  # characters shown around what was taken out

_NAMES_A_CREDENTIAL = re.compile(
    r"(?i)(?:(?:api|access|secret|private)[ _-]?key|secret|token|passw(?:or)?d|passphrase|authorization|cookie)$"
)


class Redaction:
    """Texts that differed still differ afterwards: a rotated key may be the very edit that broke the cache."""

    def __init__(self, draft: Draft) -> None:
        self.places: dict[str, str] = {}  # the words around each removal, and the path at which they first occur
        self._texts: dict[tuple[str, bool], str] = {}
        self._uses: Counter[str] = Counter()
        self._cleaned: dict[int, Any] = {}  # by identity, since a draft's requests share their messages
        self.draft = replace(draft, requests=[self._clean(request, "") for request in draft.requests])

    def contents(self) -> str:
        """All that is shared: each distinct setting, prompt, tool list and message, one to a line."""
        lines: dict[str, None] = {}
        seen: set[int] = set()
        for request in self.draft.requests:
            fields = {**request, **request["body"]}
            messages = fields.pop("messages") if isinstance(fields.get("messages"), list) else []
            for name, value in [*fields.items(), *(("", message) for message in messages)]:
                if value is not request["body"] and not (isinstance(value, dict | list) and id(value) in seen):
                    seen.add(id(value))
                    lines[f"{name}: {compact_json(value)}" if name else compact_json(value)] = None
        return printable("\n".join(lines))

    def _clean(self, value: Any, path: str, *, is_credential: bool = False) -> Any:
        if isinstance(value, str):
            return self._text(value, path, is_credential)
        if not isinstance(value, dict | list):
            return value
        if id(value) not in self._cleaned:
            self._cleaned[id(value)] = (
                dict(self._field(name, item, path) for name, item in value.items())
                if isinstance(value, dict)
                else [self._clean(item, f"{path}.{at}", is_credential=is_credential) for at, item in enumerate(value)]
            )
        return self._cleaned[id(value)]

    def _field(self, name: str, value: Any, path: str) -> tuple[str, Any]:
        shown = self._text(name, path, False)
        return shown, self._clean(value, f"{path}.{shown}", is_credential=bool(_NAMES_A_CREDENTIAL.search(name)))

    def _text(self, text: str, path: str, is_credential: bool) -> str:
        if (text, is_credential) not in self._texts:
            masked = MASK if is_credential and text else mask(text)
            if masked != text:
                self._uses[masked] += 1
                if self._uses[masked] > 1:
                    masked = masked.replace(MASK, f"{MASK}{self._uses[masked]}", 1)
                for found in re.finditer(MASK, masked):
                    around = masked[max(found.start() - CONTEXT, 0) : found.end() + CONTEXT]
                    self.places.setdefault(printable(around), printable(path.removeprefix(".body")[1:]))
            self._texts[text, is_credential] = masked
        return self._texts[text, is_credential]
