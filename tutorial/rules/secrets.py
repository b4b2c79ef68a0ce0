"""The one list of credential patterns. It misses some, so nothing may be called clean for having passed it."""

import re
from collections.abc import Callable, Iterator
from functools import cache

MASK = "•••"

# The text may be JSON inside JSON. So a word may start after an escape, a quote may be escaped any number of times,
# and no secret takes in a double quote or half an escape. Whatever can fail late is bounded, to keep the time linear.
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrtbf])|(?<=\\u[0-9a-fA-F]{4})|(?<=%[0-9a-fA-F]{2}))"
_QUOTE = r"""\\{0,15}["'`]"""
_ESCAPE = r"""\\++[^"'nrt\s]"""
_BARE = rf"""(?:[^\s"'`\\,;&]|&(?!\w{{1,30}}=)|{_ESCAPE})"""
_IN_URL = r"""[^\s"'`\\&#<>]"""

# A prefix alone proves nothing: `npm_install_package` is a name.
_ISSUED = (
    r"sk-(?:ant-|proj-|live-|test-)(?![a-z_-]{1,24}(?![\w-]))[\w-]{4,}",
    r"sk-(?=[\w-]{0,20}[A-Za-z0-9]{16})[\w-]+",
    r"[spr]k_(?:live|test)_(?![a-z_]{1,15}\b)[A-Za-z0-9]{4,}(?!\w)",
    r"(?:AKIA|ASIA)[0-9A-Z]{16}(?![A-Za-z0-9])",
    r"(?:gh[pousr]_|whsec_|shp(?:at|ss)_|lin_api_|dop_v1_)[A-Za-z0-9]{16,}",
    r"(?:npm_|hf_|gsk_|ntn_|r8_|xai-|pplx-|tvly-)[A-Za-z0-9]{30,}",
    r"(?:github_pat_(?=\w{0,30}\d)|glpat-|pypi-Ag|x(?:ox[abeprs]|app)-(?=\d)|ya29\.)[\w-]{12,}",
    r"AIza[\w-]{30,}",
    r"ABSKQmVkcm9j[\w+/=]+",
    r"SG\.[\w-]{16,40}\.[\w-]{16,}",
    r"(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",
)
_PASSWORD = r"(?i:passw(?:or)?d|passphrase)"
_NAME = (
    r"(?:(?i:(?:api|access|account|auth|private|secret)[ _-]?key|secret|token|credentials?|authorization|cookie)"
    rf"|{_PASSWORD}|_(?:KEY|PASS|PWD))(?:_?\d|_(?i:base|live|prod))?"
)
_KEY_NAME, _KEY_VALUE = r"(?:[_-]key|Key)", r"(?=[\w+/=-]{0,40}\d)[\w+/=-]{16,}"  # most of these name no credential
_TYPE = r"(?: ?: ?[\w.&\[\]|, ]{1,40}?| string)"
_IS = rf"(?:(?:{_TYPE}?[ \t]{{0,20}}(?::=|=>|={{1,3}})| ?:)[ \t]{{0,20}}| is | è )(?:Bearer |Basic |Token )?"
_NOT_CODE = r"(?![<{=]|\$[{(]|\$[A-Z_]{1,60}\b|[A-Za-z_.]{1,60}[(\[]|(?:os|self|process|settings)\.)"
_NOT_A_WORD = rf"(?={_BARE}{{0,40}}[\d!@#$%^&*]|[A-Za-z]{{20}})"
_PATH_TOKEN = r"(?=[\w=~-]{0,40}\d)[\w=~-]{16,200}+"
# Environments, headers and forms are often lists of pairs: {"name": "DB_PASSWORD", "value": "…"}, or the same in YAML.
_NEXT_FIELD = rf"(?:{_QUOTE})?(?:[,\s]|\\{{1,8}}[nrt]){{1,40}}(?:{_QUOTE})?"
_VALUE_IS = rf"(?:Parameter)?[Vv]alue(?:{_QUOTE})? ?[:=] ?"
_IN_QUOTES = (
    rf"\\{{0,15}}(?P<quote>[\"'`])(?![\s,:}}\]]|\$?\{{|<)(?P<secret>(?:(?!(?P=quote))[^\"\\\n]|{_ESCAPE}){{4,}}+)"
)

# Where a pattern has the group `secret`, the rest of it is the context that gives the secret away.
# Compiling them all would add a tenth to a short check, so each waits for a text that it could match.
_WITH_A_NAME = (
    # api_key: str = "…", "password": "…", os.environ["TOKEN"] = SecretStr("…")
    rf"{_NAME}(?:{_QUOTE}\]?)?{_IS}(?:Secret\w{{0,6}}\(|[bfr])?{_IN_QUOTES}",
    rf"{_NAME}{_NEXT_FIELD}{_VALUE_IS}{_IN_QUOTES}",
    rf"{_NAME}{_NEXT_FIELD}{_VALUE_IS}{_NOT_CODE}(?:Bearer |Basic )?(?P<secret>{_BARE}{{4,}}+)(?<![}}\]])",
    rf"{_VALUE_IS}{_IN_QUOTES}{_NEXT_FIELD}(?i:name|key)(?:{_QUOTE})? ?[:=] ?{_QUOTE}[\w-]{{0,40}}{_NAME}{_QUOTE}",
    # token: abc123, STRIPE_KEY=abcdef, --api-key abc123
    rf"{_NAME}{_IS}{_NOT_CODE}{_NOT_A_WORD}(?P<secret>{_BARE}{{6,}}+)",
    rf"{_NAME}=(?P<secret>[\w+/-]{{8,}}+)(?![,.()\[])",  # but not an argument in a call
    rf"--[a-z-]{{0,20}}{_NAME} {_NOT_CODE}{_NOT_A_WORD}(?P<secret>{_BARE}{{6,}}+)",
    rf"<\w{{0,20}}{_NAME}>(?P<secret>[^\s\"\\<]{{4,200}}+)</",
)
# By what every match contains.
_WITH_TEXT = {
    "": (rf"{_WORD_START}(?:{'|'.join(_ISSUED)})",),
    "sk-ant-": (r"sk-ant-[a-z]{3,5}\d\d-[\w-]+",),
    "-----": (r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?P<secret>(?:[\w+/=:,\s]|\\++[nr/]|-(?!----))++)",),
    # curl -u bob:swordfish. Other programs mean something else by `-u`.
    "curl": (
        rf"curl\b(?s:.{{0,400}}?)\s(?:-[a-zA-Z]{{0,4}}[uU] ?|--(?:proxy-)?user[ =])(?:{_QUOTE})?[\w.@+-]{{0,64}}:"
        rf"{_NOT_CODE}(?P<secret>{_BARE}++)",
    ),
    "ey": (rf"{_KEY_NAME}(?:(?:{_QUOTE}\]?)?{_IS}{_QUOTE}|{_IS})(?P<secret>{_KEY_VALUE})",),
    " ": (r"(?:[Bb]earer|Basic) (?=[\w.~+/=-]{0,40}[\d=]|[A-Za-z]{20})(?P<secret>[\w.~+/=-]{12,})",),
    # password=swordfish, and a parameter of an address
    "=": (
        rf"(?:_(?:KEY|PASS|PWD)=|(?:APIKEY|SECRET|TOKEN)=|{_PASSWORD} ?= ?){_NOT_CODE}(?P<secret>{_BARE}{{4,}}+)",
        rf"(?:[?&]|&amp;|\\u0026)(?:[\w.-]{{0,30}}{_NAME}|(?i:key|auth|sig|[a-z-]{{0,10}}signature))="
        rf"{_NOT_CODE}(?P<secret>{_IN_URL}{{4,}})",
    ),
    # In an address: the password, or the path of a webhook or an MCP server.
    "/": (
        r"""://[^\s"\\/:@]{0,64}:(?P<secret>[^\s"\\/]{1,256})@""",
        rf"://(?P<secret>{_PATH_TOKEN})@",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?P<secret>[\w/-]{16,})",
        rf"/(?P<secret>{_PATH_TOKEN})(?=/(?:mcp|sse)\b)",
        rf"(?:/(?:mcp|sse)|://mcp\.[\w.-]{{1,80}})(?:/[a-z\d]{{1,10}}){{0,3}}/(?P<secret>{_PATH_TOKEN})",
    ),
}
_compiled = cache(re.compile)
_BEFORE_A_NAME = re.compile(rf"(?={_NAME})")
_LONG_WORD = r"[\w+/=!@#$%^&*~-]{8,}"


def mask(text: str) -> str:
    return replace_credentials(text, lambda secret: MASK)


def mask_id(name: str) -> str:
    """Ids that differ only in a credential stay different."""
    if (masked := mask(name)) == name:
        return name
    from hashlib import sha256

    return masked + sha256(name.encode(errors="replace")).hexdigest()[:8]


def mask_excerpt(text: str) -> str:
    """Also masks whatever looks random: an excerpt may have lost the words that gave a credential away."""
    return re.sub(_LONG_WORD, lambda word: MASK if _looks_random(word[0]) else word[0], mask(text))


def replace_credentials(text: str, replacement: Callable[[str], str]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in _spans(text):
        pieces += text[done:start], replacement(text[start:end])
        done = end
    return "".join([*pieces, text[done:]])


def is_credential(name: str, value: str) -> bool:
    """Whether the name of a JSON field gives its whole value away."""
    ending = name[-40:]
    if re.search(rf"{_NAME}$", ending):
        return len(value.strip()) >= 4
    return bool(re.search(rf"{_KEY_NAME}$", ending) and re.fullmatch(_KEY_VALUE, value))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Each pattern sees the whole text, and overlaps are joined, so that one match never hides the start of another."""
    found = (match.span(match.re.groupindex.get("secret", 0)) for match in _matches(text))
    first = last = 0
    for start, end in sorted(found):
        if start >= last:
            if last:
                yield first, last
            first = start
        last = max(last, end)
    if last:
        yield first, last


def _matches(text: str) -> Iterator[re.Match[str]]:
    """What `finditer` gives for each pattern. Names are slow to find, so those that open with one share a search."""
    for needed, patterns in _WITH_TEXT.items():
        for pattern in map(_compiled, patterns if needed in text else ()):
            yield from pattern.finditer(text)
    names = [name.start() for name in _BEFORE_A_NAME.finditer(text)]
    for pattern in map(_compiled, _WITH_A_NAME if names else ()):
        if not pattern.pattern.startswith(_NAME):
            yield from pattern.finditer(text)
            continue
        end = 0
        for start in names:
            if start >= end and (match := pattern.match(text, start)):
                end = match.end()
                yield match


def _looks_random(word: str) -> bool:
    """Letters mixed with digits, or capitals with small letters, more than in any name or date."""
    parts = re.split(r"[-_/=]", word)
    mixed = [part for part in parts if re.search(r"\d", part) and re.search(r"[a-zA-Z]", part)]
    if len(mixed) >= 3 or any(len(part) >= 8 for part in mixed) or re.search(r"[a-zA-Z]{32}|\d{20}", word):
        return True
    unbroken = (part for part in re.split(r"[-_]", word) if len(part) >= 16)  # base64 has slashes of its own
    return any(0.25 <= sum(map(str.isupper, part)) / len(part) <= 0.75 for part in unbroken)
