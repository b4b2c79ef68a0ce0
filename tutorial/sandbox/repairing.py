"""The rule module's repairs for one request of a draft, each as words and a diff."""

from dataclasses import dataclass
from typing import Any

from tutorial.builder.compare import Difference, compare
from tutorial.builder.draft import Draft
from tutorial.builder.text import excerpt, printable
from tutorial.formats.packed import REFUSED
from tutorial.rules import Repair, fix, repairs
from tutorial.rules.catalogue import rule
from tutorial.sandbox.timeline import parts_of

SHOWN_DIFFERENCES = 8
SHOWN_SENTENCES = 12
SENTENCE_LENGTH = 600
_RESTORING = ("system-restored", "history-restored", "tools-restored")


@dataclass(frozen=True, slots=True)
class Offer:
    rule: str
    title: str
    words: str
    differences: list[Difference]
    has_more: bool  # than the differences shown
    way: str  # "restore" or "keep", where it is one of the two ways to deal with an edit
    risk: str  # empty for a safe repair
    returning: list[str]
    unlisted: int  # sentences that would return besides


@dataclass(frozen=True, slots=True)
class Offers:
    possible: list[Offer]
    declined: list[Offer]
    requests: list[dict[str, Any]]  # what each possible one makes of the request; then what all the safe ones do


def offers(draft: Draft, index: int = -1, language: str = "en") -> Offers:
    """For the request at `index`. The later ones still help to tell the conversations apart."""
    found, given = Offers([], [], []), draft.requests[index]
    for repair in repairs(draft.requests, index=index, **draft.options):
        if repair.request is None:
            found.declined.append(_offer(repair, [], language))
        else:
            found.requests.append(_as_drafted(given, repair.request))
            found.possible.append(_offer(repair, compare(parts_of(given), parts_of(found.requests[-1])), language))
    if sum(not offer.risk for offer in found.possible) > 1:
        found.requests.append(_as_drafted(given, fix(draft.requests, index=index, **draft.options).request))
    return found


def _as_drafted(given: dict[str, Any], repaired: dict[str, Any]) -> dict[str, Any]:
    return Draft.of([given | repaired]).requests[0] | ({REFUSED: True} if given.get(REFUSED) else {})


def _offer(repair: Repair, differences: list[Difference], language: str) -> Offer:
    returning = repair.text.returning
    return Offer(
        rule=repair.rule,
        title=rule(repair.rule).title(language),
        words=printable(repair.describe(language)),
        differences=differences[:SHOWN_DIFFERENCES],
        has_more=len(differences) > SHOWN_DIFFERENCES,
        way="keep" if repair.has_note("edit-kept") else "restore" if any(map(repair.has_note, _RESTORING)) else "",
        risk=repair.risk(language),
        returning=[excerpt(sentence, SENTENCE_LENGTH) for sentence in returning[:SHOWN_SENTENCES]],
        unlisted=max(len(returning) - SHOWN_SENTENCES, 0),
    )
