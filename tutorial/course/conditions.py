"""The vocabulary of goals and claims: one-line conditions on a scenario's last request."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import eq
from typing import Any, NamedTuple

from tutorial.course import reading
from tutorial.course.scenario import Json, Scenario
from tutorial.rules.blocks import Block
from tutorial.rules.paths import MISSING, is_under, value_at
from tutorial.rules.toolbox import available_tools
from tutorial.rules.values import as_list, dig

CHANNELS = {
    "prompt": {"prompt"},
    "system": {"system"},
    "operator": {"prompt", "system"},
    "user": {"user"},
    "assistant": {"assistant"},
    "result": {"result"},
    "messages": {"system", "user", "assistant", "result"},
}
_PLACE = rf"(?: in( new)? ({'|'.join(CHANNELS)}))?"

Test = Callable[..., bool]
VOCABULARY: dict[str, tuple[re.Pattern[str], Test]] = {}


class Pointer(NamedTuple):
    """Words by which a condition picks out texts, and which a translation must therefore exchange."""

    words: str
    finds: Callable[[str, str], bool]  # given a text and the words


@dataclass(frozen=True)
class Condition:
    source: str
    test: Test
    arguments: tuple[Any, ...]
    negated: bool

    def holds(self, scenario: Scenario) -> bool:
        return self.test(scenario, *self.arguments) != self.negated

    @property
    def reads_text(self) -> bool:
        """Whether it stands for what a text means, which is known only of an exercise's own texts."""
        return self.test in (_wording, _says, _order)

    @property
    def wants_removal(self) -> bool:
        return self.test is _gone and not self.negated

    @property
    def wants_text_in(self) -> set[str]:
        """The channels in which a text could make it hold."""
        if self.negated or not self.reads_text:
            return set()
        channel = None if self.test is _order else self.arguments[-1]
        return CHANNELS[channel] if channel else CHANNELS["prompt"] | CHANNELS["messages"]

    @property
    def pointers(self) -> list[Pointer]:
        found: list[Pointer] = []

        def note(pointer: Pointer) -> str:
            found.append(pointer)
            return pointer.words

        self.pointing(note)
        return found

    def pointing(self, reword: Callable[[Pointer], str]) -> "Condition":
        """The same test, on other words."""
        arguments = list(self.arguments)
        for place, finds in _POINTS_WITH.get(self.test, {}).items():
            if self.test is _wording:
                arguments[place] = tuple(reword(Pointer(each.strip(), finds)) for each in arguments[place])
            elif arguments[place]:
                arguments[place] = reword(Pointer(arguments[place].strip(), finds))
        return replace(self, arguments=tuple(arguments))


def parse_condition(source: str, right_wordings: Sequence[str] = ()) -> Condition:
    for pattern, test in VOCABULARY.values():
        if match := pattern.fullmatch(source.removeprefix("not ")):
            if test is _wording and not right_wordings:
                raise ValueError(f"`{source}` works only in an exercise that lists `wording.right`")
            given = (tuple(right_wordings),) if test is _wording else ()
            return Condition(source, test, (*given, *match.groups()), source.startswith("not "))
    raise ValueError(f"`{source}` is no condition; the forms are: {'; '.join(VOCABULARY)}")


def parse_value(source: str) -> Json:
    """JSON where it parses, else the text itself, so that authors need no quotes."""
    try:
        return json.loads(source)
    except ValueError:
        return source


def _condition(form: str, pattern: str) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        VOCABULARY[form] = re.compile(pattern), test
        return test

    return register


@_condition("accepted, uncertain, rejected", "(accepted|uncertain|rejected)")
def _verdict(scenario: Scenario, verdict: str) -> bool:
    return scenario.result.verdict == verdict


@_condition("cache kept|lost|cold|off", "cache (kept|lost|cold|off)")
def _cache(scenario: Scenario, state: str) -> bool:
    return scenario.result.cache_state == state


@_condition("cache reads|writes PATH", r"cache (reads|writes) (\S+)")
def _cache_reaches(scenario: Scenario, action: str, path: str) -> bool:
    cache = scenario.result.cache
    return is_under(cache.read_through if action == "reads" else cache.written_through, path)


@_condition("thinking valid|invalid|unreadable|none", "thinking (valid|invalid|unreadable|none)")
def _thinking(scenario: Scenario, state: str) -> bool:
    return scenario.result.thinking_state == state


@_condition("rule ID", r"rule (\S+)")
def _rule(scenario: Scenario, rule: str) -> bool:
    return any(finding.rule == rule for finding in scenario.result.findings)


@_condition("wording [for CALL] [in [new] CHANNEL]", rf"wording(?: for (\S+))?{_PLACE}")
def _wording(
    scenario: Scenario, right: tuple[str, ...], call: str | None, new: str | None, channel: str | None
) -> bool:
    results = (block for block in scenario.parsed.blocks_of("tool_result") if block.string("tool_use_id") == call)
    in_result = {part.path for block in results for part in block.parts}
    blocks = (block for block in _blocks_in(scenario, new, channel) if call is None or block.path in in_result)
    return any(_quotes(reading.text_of(block), wording) for block in blocks for wording in right)


@_condition("says WORDS [in [new] CHANNEL]", rf"says (.+?){_PLACE}")
def _says(scenario: Scenario, words: str, new: str | None, channel: str | None) -> bool:
    return any(_mentions(reading.text_of(block), words) for block in _blocks_in(scenario, new, channel))


@_condition("order WORDS < WORDS", "order (.+) < (.+)")
def _order(scenario: Scenario, earlier: str, later: str) -> bool:
    texts = [reading.text_of(block) for _, block in reading.by_channel(scenario.parsed)]
    first = next((place for place, text in enumerate(texts) if _mentions(text, earlier)), len(texts))
    return any(_mentions(text, later) for text in texts[first + 1 :])


@_condition("keeps START...END [in [new] CHANNEL]", rf"keeps (.*?)\.\.\.(.*?){_PLACE}")
def _keeps(scenario: Scenario, start: str, end: str, new: str | None, channel: str | None) -> bool:
    texts = (reading.text_of(block) for block in _blocks_in(scenario, new, channel))
    return any(_starts(text, start) and _ends(text, end) for text in texts)


@_condition("gone TEXT", "gone (.+)")
def _gone(scenario: Scenario, text: str) -> bool:
    return not _spells(json.dumps(scenario.request, ensure_ascii=False), text)


@_condition("block TYPE [in [new] CHANNEL]", rf"block (\w+){_PLACE}")
def _block(scenario: Scenario, kind: str, new: str | None, channel: str | None) -> bool:
    return any(block.type == kind for block in _blocks_in(scenario, new, channel))


@_condition("tool NAME", r"tool (\S+)")
def _tool(scenario: Scenario, name: str) -> bool:
    return name in available_tools(scenario.parsed)


@_condition("beta NAME", r"beta (\S+)")
def _beta(scenario: Scenario, name: str) -> bool:
    return name in scenario.parsed.betas


@_condition("effort LEVEL", r"effort (\w+)")
def _effort(scenario: Scenario, level: str) -> bool:
    holders = [scenario.parsed.body, *(message.raw for message in scenario.parsed.messages)]
    return list(filter(None, (dig(holder, "output_config", "effort") for holder in holders)))[-1:] == [level]


@_condition("has PATH [VALUE]", r"has (\S+)(?: (.+))?")
def _has(scenario: Scenario, path: str, value: str | None) -> bool:
    found = value_at(scenario.request["body"], path)
    return found is not MISSING and (value is None or found == parse_value(value))


@_condition("same PATH", r"same (\S+)")
def _same(scenario: Scenario, path: str) -> bool:
    before, now = (value_at(reading.comparable(r["body"]), path) for r in (_previous(scenario), scenario.request))
    return bool(before == now)


@_condition("appends", "appends")
def _appends(scenario: Scenario) -> bool:
    unchanged = _shared_messages(scenario) == len(_previous(scenario)["body"]["messages"])
    return unchanged and _same(scenario, "system") and _same(scenario, "tools")


def _previous(scenario: Scenario) -> Json:
    return scenario.requests[-2] if len(scenario.requests) > 1 else {"body": {"messages": []}}


def _shared_messages(scenario: Scenario) -> int:
    """How many opening messages are as the previous request sent them."""
    before, now = (as_list(r["body"].get("messages")) for r in (_previous(scenario), scenario.request))
    same = [reading.comparable(old) == reading.comparable(new) for old, new in zip(before, now, strict=False)]
    return [*same, False].index(False)


def _blocks_in(scenario: Scenario, new: str | None, channel: str | None) -> list[Block]:
    start = len(_previous(scenario)["body"]["messages"]) if new else -1
    request = scenario.parsed
    return [
        block
        for place, block in reading.by_channel(request)
        if block.message >= start and (channel is None or place in CHANNELS[channel])
        if block.message < 0 or not request.is_cleared(request.messages[block.message])
    ]


def _plain(text: str) -> str:
    return " ".join(reading.words(text))


def _quotes(text: str, wording: str) -> bool:
    return f" {_plain(wording)} " in f" {_plain(text)} "


def _starts(text: str, words: str) -> bool:
    return _plain(text).startswith(_plain(words))


def _ends(text: str, words: str) -> bool:
    return _plain(text).endswith(_plain(words))


def _spells(text: str, letters: str) -> bool:
    return reading.fold(letters) in reading.fold(text)


def _mentions(text: str, words: str) -> bool:
    """Each word must be there, as part of any word; `a|b` takes either, and `a+b` is the phrase "a b"."""
    folded = reading.fold(text)
    return all(
        any(stem.replace("+", " ") in folded for stem in word.split("|")) for word in reading.fold(words).split()
    )


# By the position of the argument that holds the words.
_POINTS_WITH: dict[Test, dict[int, Callable[[str, str], bool]]] = {
    _wording: {0: _quotes},
    _says: {0: _mentions},
    _order: {0: _mentions, 1: _mentions},
    _keeps: {0: _starts, 1: _ends},
    _gone: {0: _spells},
    _has: {1: eq},
}
