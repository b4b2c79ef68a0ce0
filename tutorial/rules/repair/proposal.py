"""A request being repaired."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.envelope import BETA_HEADER, PLATFORM, split_betas
from tutorial.rules.history import Turn
from tutorial.rules.paths import MISSING, prompt_order, value_at
from tutorial.rules.repair.results import Note
from tutorial.rules.repair.threads import sent_body
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.report import Finding
from tutorial.rules.request import Request
from tutorial.rules.values import Json, JsonObject, as_list, plain


class Proposal:
    """A deep copy of a request, with notes on what was done to it. Until it is changed, the request's paths apply."""

    def __init__(self, request: Request) -> None:
        self.source = request
        self.body: JsonObject = plain(request.body)
        self.messages: list[Json] = as_list(self.body.get("messages"))
        self.notes: list[Note] = []
        self._added: set[str] = set()
        self._headers = None if request.headers is None else dict(request.headers)

    def note(self, key: str, **params: object) -> "Proposal":
        self.notes.append(Note(key, params))
        return self

    def envelope(self) -> JsonObject:
        # Beside known headers, only a bare array still reads as a fragment.
        is_array = self.source.fragment and self._headers is not None and len(self.body) == 1
        named = {PLATFORM: self.source.platform} if self.source.names_platform else {}
        return named | {
            "headers": self._headers,
            "body": self.messages if is_array else sent_body(self.body, self.source),
        }

    def request(self) -> JsonObject:
        """What to replay: an item of a batch stays one."""
        envelope = self.envelope()
        return envelope | {"body": {"custom_id": "", "params": envelope["body"]}} if self.source.batched else envelope

    def at(self, path: str) -> Json:
        return value_at(self.body, path)

    def put(self, path: str, value: Json) -> bool:
        """Returns whether the path has a place in the request."""
        parent, _, key = path.rpartition(".")
        holder: Json = self.at(parent) if parent else self.body
        if isinstance(holder, dict):
            holder[key] = value
        elif isinstance(holder, list) and self.at(path) is not MISSING:
            holder[int(key)] = value
        else:
            return False
        return True

    def remove(self, paths: Iterable[str]) -> None:
        """Each list is rebuilt once, after all paths were followed, so that they keep their indexes."""
        keys: dict[str, set[str]] = {}
        for parent, _, key in (path.rpartition(".") for path in paths):
            keys.setdefault(parent, set()).add(key)
        holders: list[Json] = [self.at(parent) if parent else self.body for parent in keys]
        for holder, gone in zip(holders, keys.values(), strict=True):
            if isinstance(holder, list):
                holder[:] = [item for index, item in enumerate(holder) if str(index) not in gone]
            else:
                for key in gone:
                    del holder[key]

    def blocks(self, index: int) -> list[Json]:
        """A message's content, turned into a list that can be changed in place."""
        message = self.messages[index]
        blocks = message["content"] = as_blocks(message.get("content"))
        return blocks

    def need(self, feature: str) -> None:
        headers = facts.betas()[feature]
        if not self.source.has_beta(*headers):
            self.add_betas(headers[:1])

    def add_betas(self, names: list[str]) -> None:
        names = [name for name in dict.fromkeys(names) if name not in self._added]
        if not names:
            return
        self._added.update(names)
        on_invoke_model = self.source.platform == "bedrock" and "anthropic_version" in self.body
        if "anthropic_beta" in self.body or on_invoke_model:
            self.body["anthropic_beta"] = list(dict.fromkeys(split_betas(self.body.get("anthropic_beta")) + names))
        else:
            headers = self._headers = self._headers or {}
            headers[BETA_HEADER] = ",".join(dict.fromkeys(split_betas(headers.get(BETA_HEADER)) + names))
        self.note("beta-added", betas=", ".join(f"`{name}`" for name in names))


class Case(NamedTuple):
    checked: CheckedRequest
    findings: list[Finding]  # of one rule, in the order of the request
    answered: CheckedRequest | None  # the last request that went through

    @property
    def request(self) -> Request:
        return self.checked.request

    @property
    def turns(self) -> list[Turn]:
        """The turns that the findings point at."""
        indexes = {prompt_order(finding.path) for finding in self.findings}
        return [turn for turn in self.request.turns if not indexes.isdisjoint(range(turn.start, turn.end))]


# A proposer yields alternatives, the most natural first, and notes on why it has no better one.
Proposer = Callable[[Case], Iterator[Proposal | Note]]


def as_blocks(content: Json) -> list[Json]:
    if isinstance(content, list):
        return content
    if content in (None, ""):
        return []
    return [text_block(content) if isinstance(content, str) else content]


def text_block(text: str) -> JsonObject:
    return {"type": "text", "text": text}


def unmarked(block: Json) -> Json:
    if not isinstance(block, dict):
        return block
    return {name: value for name, value in block.items() if name != "cache_control"}


def remarked(old: list[Json], current: list[Json]) -> list[Json]:
    """The old blocks under the current ones' cache markers, so that restoring them adds no breakpoint."""
    blocks = [unmarked(block) for block in old]
    for index, block in enumerate(current):
        place = -1 if index == len(current) - 1 else min(index, len(blocks) - 1)
        if blocks and isinstance(block, dict) and "cache_control" in block and isinstance(blocks[place], dict):
            blocks[place]["cache_control"] = block["cache_control"]
    return blocks
