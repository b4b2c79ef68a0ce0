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
_PATTERN = "|".join(_TOKENS + _LABELLED)


def mask(text: str) -> str:
    return re.sub(_PATTERN, lambda found: (found[found.lastindex] if found.lastindex else "") + MASK, text)


def secrets_in(text: str) -> set[str]:
    return {
        text[found.end(found.lastindex) : found.end()] if found.lastindex else found[0]
        for found in re.finditer(_PATTERN, text)
    }
