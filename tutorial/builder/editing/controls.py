"""Controls: a value in the draft, and how to edit it. An edit touches one path, so unknown fields survive it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from tutorial.builder.text import excerpt

ABSENT: Any = object()
LABEL_LENGTH = 60
MARKERS = [("5m", {"type": "ephemeral"}), ("1h", {"type": "ephemeral", "ttl": "1h"})]


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    value: str  # JSON, or empty to leave the field out
    selected: bool


@dataclass(slots=True)
class Control:
    kind: str  # "line", "text", "number", "json", "choice" or "member" (one of a comma-separated list)
    at: str
    label: str
    value: str = ""
    options: list[Option] = field(default_factory=list)
    unset_at: str = ""  # what to remove when it is emptied; nothing, for a required field
    removable: bool = False
    spellings: str = ""  # of the platform's control: JSON that says what it does to model ids


@dataclass(frozen=True, slots=True)
class Addition:
    """A button that inserts a value into the list at `at`: at `index`, or else at its end."""

    label: str
    at: str
    value: str
    index: int | None = None


def as_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def additions(at: str, values: Iterable[tuple[str, Any]], index: int | None = None) -> list[Addition]:
    return [Addition(label, at, as_json(value), index) for label, value in values]


class Fields:
    """Collects the controls for one JSON object. Keys are dotted paths within it."""

    def __init__(self, at: str, value: dict[str, Any]) -> None:
        self.at, self.value = at, value
        self.controls: list[Control] = []
        self.covered: set[str] = set()

    def get(self, key: str) -> Any:
        value: Any = self.value
        for name in key.split("."):
            value = value.get(name, ABSENT) if isinstance(value, dict) else ABSENT
        return value

    def line(self, key: str, *, optional: bool = False) -> None:
        self._typed("line", key, str, optional)

    def text(self, key: str, *, optional: bool = False) -> None:
        self._typed("text", key, str, optional)

    def number(self, key: str) -> None:
        self._typed("number", key, int, optional=True)

    def json(self, key: str) -> None:
        self._typed("json", key, (), optional=True)

    def choice(self, key: str, choices: Iterable[Any], *, unset: str | None = "", label: str = "") -> None:
        """Choices are values or (label, value) pairs. `unset` is the key that "none" removes; None offers no "none"."""
        value = self.get(key)
        pairs = [choice if isinstance(choice, tuple) else (excerpt(choice, LABEL_LENGTH), choice) for choice in choices]
        if value is not ABSENT and all(value != offered for _name, offered in pairs):
            pairs.append((excerpt(value, LABEL_LENGTH), value))
        options = [Option(name, as_json(offered), offered == value) for name, offered in pairs]
        if unset is not None or value is ABSENT:
            options.insert(0, Option("—", "", value is ABSENT))
        control = Control("choice", f"{self.at}.{key}", label or key, options=options)
        control.unset_at = f"{self.at}.{unset or key}"
        self._add(key, control)

    def marker(self) -> None:
        self.choice("cache_control", MARKERS)

    def finish(self, *elsewhere: str) -> list[Control]:
        """The controls so far, then one for each field that we have no control for."""
        for key, value in self.value.items():
            if key not in self.covered and key not in elsewhere:
                control = whole(f"{self.at}.{_segment(key)}", value, excerpt(key, LABEL_LENGTH))
                control.removable = True
                self.controls.append(control)
        return self.controls

    def _typed(self, kind: str, key: str, expected: type | tuple[()], optional: bool) -> None:
        at, value = f"{self.at}.{key}", self.get(key)
        if value is ABSENT:
            control = Control(kind, at, key)
        elif isinstance(value, expected):
            control = Control(kind, at, key, value if isinstance(value, str) else as_json(value))
        else:
            control = whole(at, value, key)
        control.unset_at = at if optional else ""
        self._add(key, control)

    def _add(self, key: str, control: Control) -> None:
        self.covered.add(key.partition(".")[0])
        self.controls.append(control)


def whole(at: str, value: Any, label: str = "JSON") -> Control:
    """Any value at all can be edited as JSON."""
    short = as_json(value)
    return Control("json", at, label, short if len(short) <= LABEL_LENGTH else as_json(value, indent=2))


def _segment(key: str) -> str:
    return quote(key, safe="", errors="replace").replace(".", "%2E")
