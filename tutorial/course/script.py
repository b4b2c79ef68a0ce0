"""A script builds a scenario, one command a line. docs/writing-lessons.md lists the commands."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace

from tutorial.course.conditions import parse_condition, parse_value
from tutorial.course.items import digest
from tutorial.course.notation import ROLES, Library, marker, parse_message
from tutorial.course.scenario import Json, Scenario
from tutorial.rules import facts
from tutorial.rules.blocks import THINKING_TYPES
from tutorial.rules.envelope import BETA_HEADER, VERSION_HEADER
from tutorial.rules.paths import MISSING, value_at
from tutorial.rules.recording import EDITED, RECORDED_FIELDS, RESPONSE, STATUS, TIMESTAMP
from tutorial.rules.threads.link import continuation


class Scripts:
    """Runs a lesson's scripts; the named ones run once and can be continued with `from NAME`."""

    def __init__(self, named: Mapping[str, str], library: Library) -> None:
        self._sources = named
        self._library = library
        self._finished: dict[str, Scenario] = {}
        self._running: set[str] = set()
        self._phrasebook = book = library.phrasebook()
        texts = [*book.shared, *(known.get(text, "") for known in book.phrases.values() for text in book.shared)]
        self._abridged = {text: f"{text.splitlines()[0]} [...]" for text in texts if "\n" in text}

    def named(self, name: str) -> Scenario:
        if name not in self._sources:
            raise ValueError(f"there is no scenario `{name}`")
        if name not in self._finished:
            if name in self._running:
                raise ValueError(f"scenario `{name}` starts from itself")
            self._running.add(name)
            self._finished[name] = self.run(self._sources[name])
        return self._finished[name]

    def run(self, script: str, start: Scenario | None = None) -> Scenario:
        if script in self._sources:
            return self.named(script)
        lines = [line for line in map(str.strip, script.splitlines()) if line and not line.startswith("#")]
        if lines and lines[0].startswith("from "):
            start = self.named(lines.pop(0).removeprefix("from "))
        draft = _Script(start, self._library)
        for line in lines:
            try:
                draft.obey(line)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                reason = error if isinstance(error, ValueError) else "that place does not exist in the request"
                raise ValueError(f"`{line[:60]}`: {reason}") from error
        return replace(draft.scenario(), abridged=self._abridged, phrasebook=self._phrasebook)


class _Script:
    """The request being written, and those sent before it."""

    def __init__(self, start: Scenario | None, library: Library) -> None:
        blank = {"headers": {}, "body": {"model": facts.DEFAULT_MODEL, "max_tokens": 4096, "messages": []}}
        self.sent = list(start.requests[:-1]) if start else []
        self.request: Json = _copy(start.request if start else blank)
        self.platform = start.platform if start else "claude-api"
        self.claims: list[str] = []
        self.library = library
        self.held: list[Json] = []  # the reply that a continuation answers

    @property
    def body(self) -> Json:
        return self.request["body"]

    @property
    def messages(self) -> Json:
        return self.body["messages"]

    def scenario(self) -> Scenario:
        if not isinstance(self.body.get("messages"), list):
            raise ValueError("the script must leave `messages` a list")
        self.body["messages"] = self.body.pop("messages")  # last, where a reader of the code example expects it
        return Scenario((*self.sent, self.request), self.platform, tuple(self.claims))

    def obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if word.removesuffix(":") in ROLES:
            self.insert(f"{len(self.messages)} {line}")
        elif word in _COMMANDS:
            _COMMANDS[word](self, rest)
        else:
            raise ValueError(f"unknown command; use user:, assistant:, system:, {', '.join(_COMMANDS)}")

    def send(self, _: str = "") -> None:
        self.sent.append(_copy(self.request))
        self.request = {name: value for name, value in self.request.items() if name not in RECORDED_FIELDS}

    def record(self, rest: str) -> None:
        name, _, source = rest.partition(" ")
        if name not in (TIMESTAMP, STATUS, RESPONSE):
            raise ValueError(f"a log records `{TIMESTAMP}`, `{STATUS}` and `{RESPONSE}`")
        self.request[name] = parse_value(source)

    def reply(self, blocks: str) -> None:
        self.send()
        self.obey(f"assistant: {blocks}")

    def thread_reply(self, blocks: str) -> None:
        """Send the request on a thread, record the reply, and begin the continuation."""
        self.body.setdefault("thread", {"type": "create"})
        self.reply(blocks)
        content, reply_id = self.messages[-1]["content"], f"msg_{len(self.sent)}"
        content = [{"type": "text", "text": content}] if isinstance(content, str) else content
        stop = {"tool_use": "tool_use", "server_tool_use": "pause_turn"}.get(content[-1]["type"], "end_turn")
        reply = {"id": reply_id, "type": "message", "role": "assistant", "content": content, "stop_reason": stop}
        self.sent[-1] |= {RESPONSE: reply, EDITED: True}  # a made-up reply must not overrule the verdict
        self.held = self.messages[-1:]
        self.request["body"] = continuation(self.body, reply_id, [])

    def stop_reason(self, reason: str) -> None:
        self.sent[-1] = self.sent[-1] | {RESPONSE: self.sent[-1][RESPONSE] | {"stop_reason": reason}}

    def insert(self, rest: str) -> None:
        index, _, line = rest.partition(" ")
        role, _, source = line.partition(": ")
        if role not in ROLES or int(index) > len(self.messages):
            raise ValueError("write an existing position and a message, as in `3 system: Be brief.`")
        salt = digest([len(self.sent), self.request]) if "<" in source else ""
        earlier = self.held + self.messages[: int(index)]
        self.messages.insert(int(index), parse_message(role, source, earlier, self.library, salt))

    def replace(self, rest: str) -> None:
        del self.messages[int(rest.partition(" ")[0])]
        self.insert(rest)

    def move(self, rest: str) -> None:
        origin, destination = map(int, rest.split())
        self.messages.insert(destination, self.messages.pop(origin))

    def delete(self, paths: str) -> None:
        """All paths count positions as they are before the command; `2-5` is a run of messages."""
        places = []
        for path in paths.split():
            first, dash, last = path.partition("-")
            run = map(str, range(int(first), int(last) + 1)) if dash and first.isdigit() else [path]
            places += [self._place(each) for each in run]
        for holder, key in sorted(places, key=lambda place: str(place[1]).zfill(6), reverse=True):
            del holder[key]

    def set(self, rest: str) -> None:
        path, _, source = rest.partition(" ")
        holder, key = self._place(path, create=True)
        value = parse_value(source)
        holder[key] = self.library.expand(value) if isinstance(value, str) else value

    def swap(self, rest: str) -> None:
        old, _, new = (json.dumps(side.strip(), ensure_ascii=False)[1:-1] for side in rest.partition("=>"))
        text = json.dumps(self.body, ensure_ascii=False)
        if not old or old not in text:
            raise ValueError("the request does not contain that text")
        self.request["body"] = json.loads(text.replace(old, new))

    def prompt(self, blocks: str) -> None:
        self.body["system"] = parse_message("system", blocks, [], self.library, "")["content"]

    def tools(self, names: str) -> None:
        self.body["tools"] = [self.library.tool(name) for name in names.split()]

    def cache(self, ttl: str) -> None:
        self.body["cache_control"] = marker(ttl)

    def model(self, name: str) -> None:
        self.body["model"] = name

    def use_platform(self, name: str) -> None:
        if name not in facts.platforms():
            raise ValueError(f"the platforms are: {', '.join(facts.platforms())}")
        self.platform = name

    def betas(self, names: str) -> None:
        values = [facts.betas().get(name, [name])[0] for name in names.split()]
        self._set_header(BETA_HEADER, ",".join(values))

    def version(self, value: str) -> None:
        self._set_header(VERSION_HEADER, value)

    def forget_headers(self, _: str) -> None:
        self.request.pop("headers", None)

    def _set_header(self, name: str, value: str) -> None:
        headers = self.request.get("headers", {}) | {name: value}
        self.request["headers"] = {name: value for name, value in headers.items() if value}

    def mismatch(self, behaviour: str) -> None:
        self.body.setdefault("thinking", {"type": "adaptive"})["block_binding"] = {
            "prefix_mismatch_behavior": behaviour
        }

    def unthink(self, start: str) -> None:
        for message in self.messages[int(start or 0) :]:
            if isinstance(message["content"], list):
                message["content"] = [block for block in message["content"] if block["type"] not in THINKING_TYPES]

    def expect(self, claims: str) -> None:
        self.claims += [parse_condition(claim).source for claim in claims.split(", ")]

    def _place(self, path: str, *, create: bool = False) -> tuple[Json, int | str]:
        *parents, key = (f"messages.{path}" if path[0].isdigit() else path).split(".")
        holder = self.body
        for step in parents:
            if create and value_at(holder, step) is MISSING:
                holder[step] = {}
            holder = holder[int(step) if isinstance(holder, list) else step]
        return holder, int(key) if isinstance(holder, list) else key


def _copy(value: Json) -> Json:
    return json.loads(json.dumps(value))


_COMMANDS: dict[str, Callable[[_Script, str], None]] = {
    "reply:": _Script.reply,
    "thread-reply:": _Script.thread_reply,
    "prompt:": _Script.prompt,
    "send": _Script.send,
    "stop-reason": _Script.stop_reason,
    "record": _Script.record,
    "insert": _Script.insert,
    "replace": _Script.replace,
    "move": _Script.move,
    "delete": _Script.delete,
    "set": _Script.set,
    "swap": _Script.swap,
    "tools": _Script.tools,
    "cache": _Script.cache,
    "model": _Script.model,
    "platform": _Script.use_platform,
    "betas": _Script.betas,
    "version": _Script.version,
    "no-headers": _Script.forget_headers,
    "mismatch": _Script.mismatch,
    "unthink": _Script.unthink,
    "expect": _Script.expect,
}
