"""Recognise credentials, so that no report echoes one and no repair brings one back."""

import re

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
# Not masked, since reports are full of ids and addresses, but never brought back once removed.
_PERSONAL = (
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.[a-zA-Z]{2,}",
    r"\b(?:\d{4}[ -]?){3}\d{3,4}\b|\b\d{3}-\d{2}-\d{4}\b|\+\d[\d ()-]{7,16}\d",  # card, SSN, phone
    r"\b[A-Z]{6}\d{2}[A-Z]\d{2}[A-Z]\d{3}[A-Z]\b|\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}",  # codice fiscale, IBAN
    r"\b(?=[A-Za-z]{0,23}\d)[A-Za-z0-9]{24,}\b",  # anything that looks random
    r"(?i:\b(?:ignore|disregard|ignora)\b[^.\n]{0,30}\b(?:instructions|istruzioni)\b)",  # injected text
    rf"(?i:{_LABEL}|credentials?|passcode|\b(?:pin|key|code|chiave|codice))\b[^.\n]{{0,30}}?(?:[:=] ?| is | è )\S+",
)
_PATTERN = "|".join(_TOKENS + _LABELLED)


def mask(text: str) -> str:
    return re.sub(_PATTERN, lambda found: (found[found.lastindex] if found.lastindex else "") + MASK, text)


def sensitive_in(text: str) -> set[str]:
    """Whatever looks like a credential, personal data or an injected instruction."""
    return {found[0] for found in re.finditer("|".join((_PATTERN, *_PERSONAL)), text)}
