"""Recognise credentials, so that no report echoes one and no repair brings one back."""

import re
from collections import Counter

MASK = "•••"

_TOKENS = (
    r"\b(?:sk|pk|rk)[-_](?:ant-|proj-|live[-_]|test[-_])[\w-]{4,}",
    r"\bsk-[\w-]{16,}",
    r"\b(?:AKIA|ASIA)[0-9A-Z]{16}",
    r"\b(?:gh[pousr]_|github_pat_|glpat-|hf_|npm_|xox[abeprs]-|whsec_|pypi-|ya29\.)[\w-]{12,}",
    r"\bAIza[\w-]{30,}",
    r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*",
)
_LABEL = r"(?:api[ _-]?key|access[ _-]?key|secret(?:[ _-]?key)?|token|passw(?:or)?d|passphrase)"
# The group is the context that gives the value away, and it is kept.
_LABELLED = (
    rf"""((?i:{_LABEL})\\?["']?(?: ?[:=] ?| is | è )\\?["']?)(?=[^\s"'\\,;]{{0,40}}[\d!@#$%^&*])[^\s"'\\,;]{{6,}}""",
    r"""((?i:passw(?:or)?d|passphrase)\\?["']?(?: ?= ?|: ?(?=\\?["']))\\?["']?)[^\s"'\\,;]{4,}""",
    r"(\b(?:Bearer|Basic) )(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{12,}",
    r"(://[^\s/:@]{1,64}:)[^\s/@]{1,256}(?=@)",
)
# Masked only once it has been removed, since requests are full of addresses and numbers.
_PERSONAL = (
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.[a-zA-Z]{2,}",
    r"\b(?:\d{4}[ -]?){3}\d{3,4}\b|\b\d{3}-\d{2}-\d{4}\b|\+\d[\d ()-]{7,16}\d",  # card, SSN, phone
    r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}",  # IBAN
    rf"((?i:{_LABEL}|credentials?|passcode|\b(?:pin|key|code|chiave|codice))\b[^.\n]{{0,30}}?(?:[:=] ?| is | è ))\S+",
)
_INJECTED = r"(?i:\b(?:ignore|disregard|ignora)\b[^.\n]{0,30}\b(?:instructions|istruzioni)\b)"
_CREDENTIAL = "|".join(_TOKENS + _LABELLED)
_PRIVATE = "|".join(_PERSONAL)
_LONG_WORD = r"[\w+/=!@#$%^&*~-]{8,}"

# What stands in for text that was taken out on purpose: a telling word, a row of blanks, or a label in brackets.
_PLACEHOLDER = (
    r"(?i:redact|scrub|censor|saniti[sz]ed|anonymi[sz]ed|\b(?:removed|deleted|erased|hidden|masked|withheld)\b"
    r"|rimoss|oscurat|omissis|eliminat[oaie]\b|cancellat[oaie]\b|nascost|\*{3}|x{4}|#{5}|•|█)"
    r"|\[[^\[\]\n\"]{1,40}\]|<[A-Z][A-Z\d_ ]{2,40}>|<(?i:[a-z_]{0,20}(?:secret|key|token|password)[a-z_]{0,20})>"
    r"|\{\{[\w .]{1,40}\}\}|\$\{?[A-Z][A-Z_]{3,40}"
)
# A label that says this marks text cut for its length, which is safe to put back.
_CUT = r"(?i)truncat|trim|shorten|cleared|omitted|troncat|\.\.\.|…|^\[[\d\s:,./TZ+-]*\]$"
_SHORT_NOTE = 40


def mask(text: str) -> str:
    return re.sub(_CREDENTIAL, _masked, text)


def mask_edit(old: str, new: str) -> tuple[str, str]:
    """Both sides of an edit, fit to show: nothing that looks random, and nothing that was taken out on purpose."""
    if _has_new_placeholder(old, new):
        kept = set(re.findall(r"\w+", new))
        old = re.sub(r"\S+", lambda word: word[0] if kept.issuperset(re.findall(r"\w+", word[0])) else MASK, old)
        old = re.sub(rf"{MASK}(?:\s+{MASK})+", MASK, old)
    old = re.sub(_PRIVATE, lambda found: found[0] if found[0] in new else _masked(found), old)
    return _mask_random(mask(old)), _mask_random(mask(new))


def takes_out_secret(old: str, new: str) -> bool:
    """Whether going back to `old` could bring back a credential, personal data or an injected instruction."""
    return _has_new_placeholder(old, new) or not _sensitive_in(old) <= _sensitive_in(new)


def _sensitive_in(text: str) -> set[str]:
    known = {found[0] for found in re.finditer("|".join((_CREDENTIAL, _PRIVATE, _INJECTED)), text)}
    return known.union(filter(_looks_random, set(re.findall(_LONG_WORD, text))))


def _masked(found: re.Match[str]) -> str:
    return (found[found.lastindex] if found.lastindex else "") + MASK


def _mask_random(text: str) -> str:
    return re.sub(_LONG_WORD, lambda word: MASK if _looks_random(word[0]) else word[0], text)


def _looks_random(word: str) -> bool:
    """Letters mixed with digits, or capitals with small letters, more than in any name or date."""
    parts = re.split(r"[-_/=]", word)
    mixed = [part for part in parts if re.search(r"\d", part) and re.search(r"[a-zA-Z]", part)]
    if len(mixed) >= 3 or any(len(part) >= 8 for part in mixed) or re.search(r"[a-zA-Z]{32}|\d{20}", word):
        return True
    unbroken = (part for part in re.split(r"[-_]", word) if len(part) >= 16)  # base64 has slashes of its own
    return any(0.25 <= sum(map(str.isupper, part)) / len(part) <= 0.75 for part in unbroken)


def _has_new_placeholder(old: str, new: str) -> bool:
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
