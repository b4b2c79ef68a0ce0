"""Keep out of a finding's excerpt what an edit seems to have taken out on purpose. This only ever hides text."""

import re
from collections import Counter

from tutorial.rules.secrets import MASK

_LABEL = r"(?:api[ _-]?key|access[ _-]?key|secret(?:[ _-]?key)?|token|passw(?:or)?d|passphrase)"
_PERSONAL = (
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.[a-zA-Z]{2,}",
    r"\b(?:\d{4}[ -]?){3}\d{3,4}\b|\b\d{3}-\d{2}-\d{4}\b|\+\d[\d ()-]{7,16}\d",  # card, SSN, phone
    r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}",  # IBAN
    rf"((?i:{_LABEL}|credentials?|passcode|\b(?:pin|key|code|chiave|codice))\b[^.\n]{{0,30}}?(?:[:=] ?| is | è ))\S+",
)

# What stands in for text that was taken out on purpose: a telling word, a row of blanks, or a label in brackets.
_PLACEHOLDER = (
    r"(?i:redact|scrub|censor|saniti[sz]ed|anonymi[sz]ed|\b(?:removed|deleted|erased|hidden|masked|withheld)\b"
    r"|rimoss|oscurat|omissis|eliminat[oaie]\b|cancellat[oaie]\b|nascost|\*{3}|x{4}|#{5}|•|█)"
    r"|\[[^\[\]\n\"]{1,40}\]|<[A-Z][A-Z\d_ ]{2,40}>|<(?i:[a-z_]{0,20}(?:secret|key|token|password)[a-z_]{0,20})>"
    r"|\{\{[\w .]{1,40}\}\}|\$\{?[A-Z][A-Z_]{3,40}"
)
# A label that says this marks text cut for its length.
_CUT = r"(?i)truncat|trim|shorten|cleared|omitted|troncat|svuotat|\.\.\.|…|^\[[\d\s:,./TZ+-]*\]$"
_SHORT_NOTE = 40
_MASKED_SIGNATURE = rf'"(?:signature|data)":"{MASK}"'  # that mask is ours, and stands for nothing that was taken out


def without_removals(old: str, new: str) -> str:
    """`old`, less the personal data that `new` lacks and the words that a placeholder replaced."""
    if _has_new_placeholder(old, new):
        kept = set(re.findall(r"\w+", new))
        old = re.sub(r"\S+", lambda word: word[0] if kept.issuperset(re.findall(r"\w+", word[0])) else MASK, old)
        old = re.sub(rf"{MASK}(?:\s+{MASK})+", MASK, old)
    return re.sub("|".join(_PERSONAL), lambda found: found[0] if found[0] in new else (found[1] or "") + MASK, old)


def _has_new_placeholder(old: str, new: str) -> bool:
    new = re.sub(_MASKED_SIGNATURE, "", new)
    placeholders = _placeholders(new)
    if not placeholders or set(re.findall(r"\w+", old)) <= set(re.findall(r"\w+", new)):
        return False
    # A line that is little more than a placeholder counts even if the old text used the same word.
    notes = {line for line in new.splitlines() if len(line) <= _SHORT_NOTE}.difference(old.splitlines())
    return bool(placeholders - _placeholders(old)) or any(map(_placeholders, notes))


def _placeholders(text: str) -> Counter[str]:
    return Counter(found for found in re.findall(_PLACEHOLDER, text) if not _marks_a_cut(found))


def _marks_a_cut(label: str) -> bool:
    return bool(re.search(_CUT, label)) and not re.search(_PLACEHOLDER, label.strip("[]<>{}$"))
