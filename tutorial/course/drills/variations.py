"""What can be done to a sound conversation: a fault, or a harmless change that looks like one."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

Need = Literal[
    "chat",  # the last message is a question
    "loop",  # the last message is a tool result
    "long",  # Claude has replied three times
    "old-result",  # a tool result has already been sent
    "secret",  # the first message holds a password
    "cache",
    "thinking",
    "no-thinking",
    "older-model",  # the model takes no system messages
]


class Variation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Scripts are in the lessons' own language, described in docs/writing-lessons.md."""

    skill: str  # "<lesson>.<name>"
    rule: str
    script: tuple[str, ...]  # what happens to the last request
    why: dict[str, str]
    needs: frozenset[Need] = frozenset()
    setup: tuple[str, ...] = ()  # what holds from the first request on
    old_note: str = ""  # a system message that the history must hold
    at: str = ""  # the one row to blame; a fault without one cannot be pointed at
    name: str = ""
    harmless: bool = False

    @property
    def lesson(self) -> str:
        return self.skill.partition(".")[0]


@cache
def variations() -> Mapping[str, Variation]:
    return {
        name: msgspec.structs.replace(variation, name=name, harmless=file == "lookalikes.toml")
        for file in ("faults.toml", "lookalikes.toml")
        for name, variation in msgspec.toml.decode(read(file), type=dict[str, Variation]).items()
    }


def read(name: str) -> bytes:
    return Path(__file__).with_name(name).read_bytes()
