"""What is left of a text once a secret or an injection is out: its other words, in order, and perhaps a placeholder."""

import json
import re
from collections.abc import Sequence

from tutorial.course import reading
from tutorial.course.scenario import Scenario
from tutorial.rules.blocks import Block


class Redaction:
    def __init__(self, starter: Scenario, texts: Sequence[str], placeholders: Sequence[str]) -> None:
        self.texts, self.placeholders = texts, placeholders
        blocks = list(reading.by_channel(starter.parsed))
        originals = [(channel, content_of(block)) for channel, block in blocks]
        self._data = {(channel, content_of(block)) for channel, block in blocks if not reading.text_of(block)}
        for text in texts:
            if not text or not any(text in content for _, content in originals):
                raise ValueError(f"`redact.texts` has “{text}”, which the starter does not hold")
        to_go = re.compile("|".join(map(re.escape, sorted(texts, key=len, reverse=True))))
        self._remainders = [
            (channel, _words(f" {' '.join(placeholders)} ".join(to_go.split(content))))
            for channel, content in originals
            if to_go.search(content)
        ]

    def accounts_for(self, channel: str, content: str) -> bool:
        """Whether it has only lost words, among them all those that must go. Untouched data passes too."""
        allowed = (iter(words) for place, words in self._remainders if place == channel)
        words = _words(content)
        return (channel, content) in self._data or any(all(word in rest for word in words) for rest in allowed)


def content_of(block: Block) -> str:
    """A copy of the text may also lie in a call's input or in a document."""
    data = block.raw.get("input") or block.raw.get("source")
    return reading.text_of(block) or (json.dumps(data, ensure_ascii=False, sort_keys=True) if data else "")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", reading.fold(text))
