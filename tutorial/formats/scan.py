"""Finds the requests in prose, logs and programs. A string is stepped over whole, so its contents never count."""

import json
import re
from bisect import bisect_left
from typing import Any

from tutorial.formats.calls import request_of
from tutorial.formats.curl import read_curl
from tutorial.formats.errors import CODE_LIMIT, CODE_TOO_LARGE, ParseError
from tutorial.formats.literals import Parser
from tutorial.formats.others import IN_CODE
from tutorial.formats.platforms import platform_of_client
from tutorial.formats.scope import Unknown, first_unknown
from tutorial.formats.shapes import (
    OtherFormat,
    decoded,
    found_in,
    holds_a_body,
    is_message,
    may_hide_a_request,
    requests_in,
)
from tutorial.formats.strict import json_at
from tutorial.formats.tokens import COMMENT, QUOTED, TEMPLATE, TRIPLE_QUOTED
from tutorial.rules.envelope import PLATFORM

_NAME = r"(?:[^\W\d]|\$)[\w$.]{0,80}"
_SUBSCRIPTS = r"(?:\[[^\]\n]{0,80}\][\w.]{0,80}){0,9}"
_LANDMARK = re.compile(
    rf"""(?P<ignored>^[ ]+File\ "[^\n]*(?:\n[ ]{{4}}[^\n]*)*  # a traceback quotes calls
          | (?<![^\s;])(?:{COMMENT}) | (?<![\w\\])[rfb]?(?:{TRIPLE_QUOTED}) | (?<=\(){TEMPLATE})
      | (?P<string>(?<![\w\\])[rfb]?(?-s:{QUOTED}))  # within one line, even if that is cut after a backslash
      | (?P<escaped>"\{{\\|\\":)  # JSON that was in a string, of which an end is missing
      | (?P<assignment>(?:^|(?<=;))[ \t]*(?:(?:export|const|let|var|>>>)[ ])*(?!default_headers)
          (?P<target>{_NAME}{_SUBSCRIPTS})(?::[\w.\[\]<>|, ]{{1,120}})?[ ]{{0,40}}(?P<plus>\+)?=(?![=>]))
      | (?<![\w$])(?:
          (?P<call>messages\s{{0,40}}\.(?:with_\w{{3,9}}_response\.)?
            (?P<method>create|stream|parse|tool_?[rR]unner|count_?[tT]okens)(?=\((?!\.\.\.\))))
        | (?P<curl>curl(?:\.exe)?(?=[ ]+(?:[-\\`^]|["']?(?:\$|[\w.]+[:/]))))
        | (?P<other>{"|".join(IN_CODE.values())})
        | (?P<client>(?:Async)?Anthropic\w{{0,20}}(?=\())
        | (?P<client_headers>default_?[hH]eaders[ ]?[=:])
        | (?<!\.)(?P<mutation>del[ ](?P<deleted>{_NAME})|(?P<mutated>{_NAME}{_SUBSCRIPTS})
            \.(?P<verb>append|push|extend|insert|pop|remove|splice|shift|unshift|clear|update|reverse)(?=\()))
      | (?P<bracket>[\[\]{{}}]|^(?:Beta)?Message(?=\(\w+=))""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# Tells the start of a literal from a block of code or a log's `[INFO]`.
_DATA = re.compile(
    r"""(?:\[\s*)?\{\s*(?:["'“‘\#…]|[\w$]+\s*:|\.\.\.|//|/\*|\Z|model\b|messages\b)
      | \[\s*(?:[\[\#]|//|/\*|[A-Za-z]+\(\w+=|(?:\.\.\.|…)[^\]]|\Z)
      | \{[^{}"']{1,40}["'](?:\w{1,40}["'])?:  # a typo before the first field
      | \w+\(\w+=""",
    re.VERBOSE,
)
_JSON = re.compile(r'[\[\s]*\{\s*"')
_QUOTED_JSON = re.compile(r"""b?["']\[?\{""")
_FENCE_BEFORE = re.compile(r"```\w*\s*\Z")
_CALL = re.compile(r"\s*(?:await |new |(?!dict\(|[\w.]*(?:Params?|Block)\()[\w$]+(?:\s*\.[\w$]+)*\()")
_FIELDS_WITHOUT_BRACES = re.compile(r"""\s*(["'])\w+\1\s*:""")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_MOST_JSON_ATTEMPTS = 20  # a failed one counts the lines before it


def values_in(text: str, first_line: int) -> list[tuple[int, Any, bool]]:
    """The values that may be requests, in order, each with its line and whether it was sent or stood alone."""
    text = _TERMINAL_COLOUR.sub("", text)
    closer = ""
    if _FIELDS_WITHOUT_BRACES.match(text):
        text, closer = "{" + text, "\n}"
    try:
        found = _Scanner(text + closer).values()
    except ParseError as error:
        raise error.located(text, first_line) from None
    line_ends = [end.start() for end in re.finditer("\n", text)]
    return [(first_line + bisect_left(line_ends, offset), value, is_alone) for value, offset, is_alone in found]


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.last = len(text.rstrip())
        self.parser = Parser(text)
        self.scope = self.parser.scope
        self.sent: list[tuple[Any, int]] = []  # by a call or a command, or standing alone at the start of a line
        self.mentioned: list[tuple[Any, int]] = []  # assigned, or inside a line: used when nothing is sent
        self.assigned: set[int] = set()
        self.has_call = False
        self.doubts: list[ParseError] = []  # fatal unless a call shows that they lie in unrelated code
        self.other: ParseError | None = None  # the first sign of another format
        self.headers: Any = None
        self.platforms: set[str | None] = set()  # of each client that is built
        self.open_brackets: list[int] = []
        self.json_failures = 0

    def values(self) -> list[tuple[Any, int, bool]]:
        position = 0
        while found := _LANDMARK.search(self.text, position):
            handler = getattr(self, f"_{found.lastgroup}")
            position = max(handler(found), found.end())
        if not self.has_call:
            self.doubts += [ParseError("cut-off", start) for start in self.open_brackets if self.text[start] == "{"]
            if self.other and not self.sent and not any(_is_logged_call(value) for value, _ in self.mentioned):
                raise self.other
            if self.doubts:
                raise self.doubts[0]
        values = [(value, offset, True) for value, offset in self.sent] if self.has_call else self._likeliest()
        for value, _, _ in values:
            requests = list(requests_in(value))
            is_whole = is_message(value) or (requests and isinstance(value, list))
            if unknown := first_unknown(value if is_whole else requests):
                raise unknown.error
        return values

    def _likeliest(self) -> list[tuple[Any, int, bool]]:
        """Where a program builds a whole body, its other values are only the parts."""
        alone = {id(value) for value, _ in self.sent}
        values = [(self.scope.snapshot(value, offset), offset, id(value) in alone) for value, offset in self.mentioned]
        if not any(holds_a_body(value) for value, _, _ in values):
            return values
        return [each for each in values if each[2] or holds_a_body(each[0]) or _is_other(each[0])]

    def _ignored(self, found: re.Match[str]) -> int:
        """In a line that has lost its start, a `#` or a quote from some message's text seems to open a comment."""
        line = found[0].partition("\n")[0]
        if line.count("}") > line.count("{") and re.search("[\"']:", line):
            self._doubt(ParseError("no-start", found.start()))
        return found.end()

    def _string(self, found: re.Match[str]) -> int:
        """Logfmt and `repr` print a body that is already encoded as a string."""
        start = found.start()
        if not isinstance(text := self.scope.string(found[0], start), str):
            return found.end()
        value = decoded(text) if _QUOTED_JSON.match(found[0]) else text
        if _is_in_unknown_wrapper(value):
            return self._doubt(ParseError("unknown-wrapper", start))
        if isinstance(value, str):
            return self._ignored(found)
        self.mentioned.append((value, start))
        return found.end()

    def _escaped(self, found: re.Match[str]) -> int:
        return self._doubt(ParseError("unknown-wrapper" if found[0].endswith(":") else "cut-off", found.start()))

    def _bracket(self, found: re.Match[str]) -> int:
        start = found.start()
        if found[0] in "]}" or not _DATA.match(self.text, start):
            if found[0] in "[{":
                self.open_brackets.append(start)
            elif self.open_brackets:
                self.open_brackets.pop()
            else:
                self._doubt(ParseError("no-start", start))
            return found.end()
        before = self.text[max(start - 40, 0) : start]
        stands_alone = before[-1:] in ("", "\n") or _FENCE_BEFORE.search(before)
        try:
            value, end = self._json(start) or (self.parser.at(start).primary(), self.parser.tokens.previous_end)
        except ParseError as error:
            if stands_alone:
                raise
            return self._doubt(error)
        if isinstance(value, Unknown):
            self._doubt(value.error)
        elif not stands_alone and _is_in_unknown_wrapper(value):
            self._doubt(ParseError("unknown-wrapper", start))
        if stands_alone:
            value = self.scope.snapshot(value, start)
            self.sent.append((value, start))
        self.mentioned.append((value, start))
        return end

    def _json(self, start: int) -> tuple[Any, int] | None:
        if self.json_failures > _MOST_JSON_ATTEMPTS or not _JSON.match(self.text, start):
            return None
        try:
            return json_at(self.text, start)
        except json.JSONDecodeError as error:
            if error.pos >= self.last:
                raise ParseError("cut-off", error.pos) from None
            if error.pos - start > CODE_LIMIT:
                raise ParseError(_cause_at(self.parser, error), error.pos) from None
            if error.msg.startswith("Unterminated string"):
                raise ParseError("cut-off", error.pos) from None
        except ValueError:
            pass  # a bad number, which the parser will locate
        self.json_failures += 1
        return None

    def _doubt(self, error: ParseError) -> int:
        if error.cause in ("too-deep", *CODE_TOO_LARGE):
            raise error
        self.doubts = self.doubts or [error]
        return error.offset

    def _expression(self, start: int) -> tuple[Any, int]:
        if _CALL.match(self.text, start):
            return Unknown(start), start  # the scan goes on inside the call
        try:
            return self.parser.at(start).expression(), self.parser.tokens.previous_end
        except ParseError as error:
            is_spaced = self.text.startswith(" ", start)
            is_data = self.text.startswith("{", start) or _DATA.match(self.text, start + is_spaced)
            is_limit = error.cause in ("too-deep", *CODE_TOO_LARGE)
            return Unknown(error.offset, error.cause), self._doubt(error) if is_data or is_limit else error.offset

    def _assignment(self, found: re.Match[str]) -> int:
        name, start = found["target"], found.end()
        value, end = self._expression(start)
        variables = self.scope.variables
        if found["plus"] and isinstance(variables.get(name), list):
            self._extend(variables[name], value, start)
        elif found["plus"] and name in variables:
            variables[name] = self.scope.add(variables[name], value, start)
        elif not self._spoil(name, start, only_owner=True):
            # `name=value,` on a line of its own is an argument of some other call.
            if name not in variables or not self.text.startswith(",", end):
                variables[name] = Unknown(start) if found["plus"] else value
            self._mention_once(value, start)
        return start if _QUOTED_JSON.match(self.text, start) else end  # a logfmt line may open with its body

    def _mention_once(self, value: Any, offset: int) -> None:
        """Neither `b = a` nor `both = [a, b]` makes a further request."""
        is_regrouping = isinstance(value, list) and value and all(id(item) in self.assigned for item in value)
        if isinstance(value, dict | list) and id(value) not in self.assigned and not is_regrouping:
            self.mentioned.append((value, offset))
            if not is_message(value):
                self.assigned.add(id(value))

    def _mutation(self, found: re.Match[str]) -> int:
        name, start = found["mutated"] or found["deleted"], found.end()
        target = self.scope.variables.get(name)
        if not isinstance(target, list) or found["verb"] not in ("append", "push", "extend"):
            self._spoil(name, start)
            return start
        try:
            items, _, _ = self.parser.at(start).bracketed()
        except ParseError as error:
            target.append(Unknown(error.offset, error.cause))
            return self._doubt(error)
        self._extend(target, items[0] if found["verb"] == "extend" and items else items, start)
        return self.parser.tokens.previous_end

    def _extend(self, target: list[Any], items: Any, offset: int) -> None:
        items = items if isinstance(items, list) else [Unknown(offset)]
        self.scope.pay_for(items, offset)
        target.extend(items)

    def _spoil(self, path: str, offset: int, *, only_owner: bool = False) -> bool:
        """An edit that is not followed makes the variable unknown, wherever it is used."""
        owners = [path[: cut.start()] for cut in re.finditer(r"[.\[]", path)] + ([] if only_owner else [path])
        for value in map(self.scope.variables.get, owners):
            if isinstance(value, list):
                value.append(Unknown(offset))
                return True
            if isinstance(value, dict):
                value[""] = Unknown(offset)
                return True
        return False

    def _client(self, found: re.Match[str]) -> int:
        """With arguments, the plain client may be aimed at any platform."""
        is_open = found[0].endswith("Anthropic") and not self.text.startswith("()", found.end())
        self.platforms.add(None if is_open else platform_of_client(found[0]))
        return found.end()

    def _client_headers(self, found: re.Match[str]) -> int:
        value, end = self._expression(found.end())
        self.headers = self.scope.snapshot(value, end)
        return end

    def _call(self, found: re.Match[str]) -> int:
        items, fields, _ = self.parser.at(found.end()).bracketed()
        if (items or fields) and not found["method"].startswith("count"):  # prose may mention `messages.create()`
            items, fields = (self.scope.snapshot(part, found.end(), depth=-1) for part in (items, fields))
            request = request_of(found["method"], items, fields, self.headers, found.end())
            if len(self.platforms) == 1:  # among several, we do not follow which one makes the call
                [request[PLATFORM]] = self.platforms
            self.sent.append((request, found.start()))
            self.has_call = True
        return self.parser.tokens.previous_end

    def _other(self, found: re.Match[str]) -> int:
        format_id = next(name for name, pattern in IN_CODE.items() if re.fullmatch(pattern, found[0]))
        self.other = self.other or ParseError("other-format", found.start(), format_id)
        return found.end()

    def _curl(self, found: re.Match[str]) -> int:
        request, end = read_curl(self.text, found.end())
        if request:
            self.sent.append((request, found.start()))
            self.has_call = True
        return end


def _is_other(value: Any) -> bool:
    return any(isinstance(found, OtherFormat) for found in found_in(value))


def _is_in_unknown_wrapper(value: Any) -> bool:
    return not is_message(value) and not any(found_in(value)) and may_hide_a_request(value)


def _is_logged_call(value: Any) -> bool:
    """An SDK's own record of what it sent, whichever framework called it."""
    return isinstance(value, dict) and "url" in value and holds_a_body(value) and not first_unknown(value)


def _cause_at(parser: Parser, error: json.JSONDecodeError) -> str:
    """The cause of a fault too far into a JSON document to reach token by token."""
    return parser.at(error.pos).tokens.unexpected().cause
