"""Compare the words of two versions of a prompt or a message."""

import re
from collections.abc import Iterator

from tutorial.rules.secrets import takes_out_secret
from tutorial.rules.values import Json, compact_json

_OPAQUE_FIELDS = frozenset({"signature", "data", "id", "tool_use_id", "type", "role", "cache_control", "file_id"})
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z])|\n")
_WORD = re.compile(r"\w+")
_SHARE_OF_A_REWORDING = 0.5
_MOST_COMPARED = 200


def text_of(value: Json) -> str:
    return "\n".join(_strings(value))


def _strings(value: Json, name: str = "") -> Iterator[str]:
    if isinstance(value, str):
        yield f"{name}: {value}" if name not in ("", "text", "content") else value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        for field, item in value.items():
            if field in ("input", "input_schema"):  # here any name may hold anything
                yield compact_json(item)
            elif field not in _OPAQUE_FIELDS or (field == "data" and value.get("type") == "text"):
                yield from _strings(item, field)


def looks_redacted(old: Json, new: Json) -> bool:
    """Whether going back to `old` could bring back something that was taken out on purpose."""
    return takes_out_secret(text_of(old), text_of(new))


def words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def sentences(texts: list[str]) -> dict[str, None]:
    """Each once, in order."""
    return dict.fromkeys(filter(None, (part.strip() for text in texts for part in _SENTENCE_END.split(text))))


def withdrawn(gone: list[str], added: list[str]) -> list[str]:
    """The sentences that went without a new one taking their place, as a new date takes an old one's."""
    newer = [words(sentence) for sentence in added[:_MOST_COMPARED]]

    def is_reworded(old: set[str]) -> bool:
        return any(len(old & new) >= _SHARE_OF_A_REWORDING * len(old | new) for new in newer)

    return [sentence for sentence in gone if not is_reworded(words(sentence))]
