"""Requests that the API accepts and that will probably not do what their author wants."""

import re
from collections.abc import Iterator

from tutorial.rules.blocks import Block
from tutorial.rules.family import Family, Nearby
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Request, Setup
from tutorial.rules.target import advice

# Patterns stay strings: `re` compiles one when it is first needed, and most requests need none.
_RELAYED = (
    r"(?i)\b(?:user|customer) (?:has |just |also |now ){0,2}(?:said|says|sent|wrote|writes|typed|added|adds|replied)\b"
    r"|\b(?:message|input) (?:\w+ )?from the (?:user|customer)\b|\b(?:user|customer)(?:'s new)? message:"
    r"|\b(?:utente|cliente) (?:ha (?:appena )?(?:scritto|detto|inviato|aggiunto)|scrive|dice|aggiunge)\b"
    r"|\b(?:messaggio|input) d[ae]ll['’]utente\b"
)
_OVERRIDE = (
    r"(?i)\b(?:ignore|disregard|override) (?:what(?:ever)? )?the user\b|\bregardless of what the user\b"
    r"|\bignora (?:ciò che|quello che|quanto) (?:ha \w+ |\w+ )?l['’]utente\b|\bignora l['’]utente\b"
)
_TOOL_OUTPUT = r"(?i)<(?:tool_result|tool_output|function_results?|search_results?)\b"
_NOW = (
    r"(?i)\b(?:today is|today['’]s date|the (?:date|time) is|current (?:date|time)\w*|oggi è|data di oggi"
    r"|(?:data|ora) (?:odierna|attuale|corrente))\b[^.\n]{0,30}(?:\b20\d\d|\d[:/]\d\d)[\w:+-]{0,20}"
)
# The pattern is slow, so it runs only from the first of these. They are long enough to be rare in other text.
_NOW_HINTS = (
    "today",
    "the date is",
    "the time is",
    "current date",
    "current time",
    "oggi",
    "odierna",
    "attuale",
    "corrente",
)
_NOW_LEAD = 10  # how far ahead of its hint a match may start
_SHORTEST_QUOTE = 40
_LONGEST_INSTRUCTION = 20_000  # how much of a system message is searched for quotes
_REMINDERS_IN_A_ROW = 3


def _system(blocks: list[Block]) -> Iterator[Finding]:
    for block in blocks:
        lowered = block.text.lower()
        places = [place for hint in _NOW_HINTS if (place := lowered.find(hint)) >= 0]
        lead = _NOW_LEAD + len(lowered) - len(block.text)  # a few letters are longer in lower case
        if places and (found := re.compile(_NOW).search(block.text, max(0, min(places) - lead))):
            yield advice("date-in-system-prompt", block.path, quote=found[0])
            return


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    if "text" not in turn.types or not nearby.before:
        return
    before, model = nearby.before[0], setup.model
    quirks = model.quirks if model and "tool_result" in before.types else frozenset()
    outputs = _outputs(before)
    for block in turn.blocks:
        text = block.text[:_LONGEST_INSTRUCTION]
        if model and "may-ignore-relayed-words" in quirks and re.search(_RELAYED, text):
            yield advice("user-words-in-system", block.path, model=model.name)
        if re.search(_TOOL_OUTPUT, text) or any(output in text for output in outputs):
            yield advice("tool-output-in-system", block.path)
        if found := re.search(_OVERRIDE, text):
            yield advice("system-overrides-user", block.path, quote=found[0])


def _request(request: Request) -> Iterator[Finding]:
    model = request.model
    if model and "distrusts-frequent-reminders" in model.quirks and request.system_messages:
        for turn in request.turns:
            if turn.role == "system" and _reminders_in_a_row(request, turn) == _REMINDERS_IN_A_ROW:
                yield advice("reminder-after-every-result", turn.messages[0].path, model=model.name)


def _outputs(turn: Turn) -> list[str]:
    """The start of each tool result that is long enough not to recur by chance."""
    texts = (part.text.strip() for block in turn.blocks for part in block.parts)
    return [text[: 2 * _SHORTEST_QUOTE] for text in texts if len(text) >= _SHORTEST_QUOTE][:20]


def _reminders_in_a_row(request: Request, turn: Turn) -> int:
    """Counts one past the threshold at most, so that a long loop is reported once."""
    count, turns = 0, request.turns
    for number in range(turn.number, 0, -3)[: _REMINDERS_IN_A_ROW + 1]:  # assistant, results, reminder
        if not (turns[number].role == "system" and "text" in turns[number].types):
            break
        if "tool_result" not in turns[number - 1].types:
            break
        count += 1
    return count


FAMILY = Family(system=_system, turn=_turn, request=_request, role="system")
