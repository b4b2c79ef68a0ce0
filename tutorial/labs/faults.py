"""One way in which a builder missed a goal."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tutorial.rules import Finding
from tutorial.words import Words

say = Words(__file__).say
_SYSTEM_MESSAGES = ("system", "reminder")


class Fault(NamedTuple):
    goal: str
    name: str  # its words are `fault-NAME`
    params: Mapping[str, str] = {}
    path: str | None = None
    finding: Finding | None = None

    def problem(self, lang: str) -> str:
        """Markdown. The parameters `what`, `found` and `wanted` are keys of other words."""
        if self.finding and "sequel" in self.finding.params and self.name == "rejected":  # it says so itself
            return self.finding.problem(lang)
        params = dict(self.params)
        if params.get("found") in _SYSTEM_MESSAGES and params.get("wanted") not in _SYSTEM_MESSAGES:
            params["found"] = "any-system"  # naming `clear_at` would suggest that it is the fault
        values = {
            name: say(f"{'what' if name == 'what' else 'channel'}-{value}", lang)
            if name in ("what", "found", "wanted")
            else quoted(value)
            for name, value in params.items()
        }
        said = say(f"fault-{self.name}", lang, **values)
        return f"{said} {self.finding.problem(lang)}" if self.finding else said


def quoted(text: str, longest: int = 300) -> str:
    """One line that is safe between backticks."""
    line = re.sub(r"\s+", " ", text).replace("`", "'").strip().encode(errors="replace").decode()
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def excerpt(text: str) -> str:
    """The beginning of a scenario's text. Its line breaks show, since they may be what breaks a builder."""
    return quoted(text.replace("\n", "\\n"), 60)


def goal_label(goal: str, lang: str) -> str:
    return say(f"goal-{goal}", lang)
