"""The one model of a request. It comes in three sizes, so that a check can be given only what it may read."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from tutorial.rules import facts
from tutorial.rules.aliases import FAST
from tutorial.rules.blocks import CALL_TYPES, FILE_TYPES, THINKING_TYPES, Block, is_threshold_summary, parse_blocks
from tutorial.rules.envelope import DEFAULT_PLATFORM, VERSION_HEADER, Envelope, open_envelope
from tutorial.rules.history import EMPTY, History, Memo, Message
from tutorial.rules.routine import ROUTINE_TYPES
from tutorial.rules.values import Json, JsonObject, as_list, as_text, dig

if TYPE_CHECKING:
    from tutorial.rules.threads.link import ThreadLink

# Fields that often change within a conversation. They are no part of its setup.
VOLATILE_FIELDS = frozenset(
    {"messages", "system", "metadata", "diagnostics", "max_tokens", "stream", "tool_choice", "container"}
)
WAIT_TOOL = "wait_"  # how its type begins


class Options(NamedTuple):
    """What the caller says about every request, and what a log's replies say about its models."""

    platform: str | None = None
    model: str | None = None
    betas: tuple[str, ...] | None = None
    aliases: Mapping[str, facts.Model | None] = {}

    def platform_for(self, envelope: Envelope) -> str:
        return self.platform or envelope.platform or DEFAULT_PLATFORM


class Setup:
    """What seldom changes within a conversation: where a request goes, its betas, its tools and most settings."""

    _out_of_reach = VOLATILE_FIELDS

    def __init__(
        self, envelope: Envelope, options: Options, tools: list[Block], *, adds_wait_tool: bool = False
    ) -> None:
        betas = envelope.betas
        self._fields = envelope.body
        self.version = (envelope.headers or {}).get(VERSION_HEADER)
        self.fragment = envelope.fragment  # only messages were given, so a missing field is unknown
        self.batched = envelope.batched  # an item of a Message Batch
        self.platform = options.platform_for(envelope)
        self.names_platform = envelope.platform is not None
        self.model_id = options.model or as_text(envelope.body.get("model")) or None
        named = self.model_id and self.platform == "foundry" and self.model_id.removesuffix(FAST)
        # None for a model that we do not know.
        self.model = facts.find_model(named or self.model_id) or options.aliases.get(self.model_id or "")
        self.is_fast = envelope.body.get("speed") == "fast" or bool(named and named != self.model_id)
        self.betas = frozenset([*(betas or ()), *(options.betas or ())])
        self.betas_known = betas is not None or options.betas is not None  # then one that is not in `betas` is missing
        self.tools = tools
        self.tool_types = frozenset(tool.type for tool in tools)
        # With it, a result may say `running` and be followed by more, turns later.
        self.has_wait_tool = adds_wait_tool or any(kind.startswith(WAIT_TOOL) for kind in self.tool_types)

    def get(self, field: str, *keys: str) -> Json:
        """A field of the body, such as `get("thinking", "type")`, or None."""
        if field in self._out_of_reach:
            raise LookupError(f"{type(self).__name__} has no `{field}`: read it in the family's `request` check.")
        value = self._fields.get(field)
        return dig(value, *keys) if keys and value is not None else value

    def has_beta(self, *names: str) -> bool | None:
        """Whether one of these betas is sent; None when we cannot know."""
        if not self.betas.isdisjoint(names):
            return True
        return False if self.betas_known else None

    @property
    def output_format(self) -> tuple[str, Json]:
        """The path and value of the format that the reply must have, which an older field can give too."""
        older = self.get("output_format")
        return ("output_format", older) if older else ("output_config.format", self.get("output_config", "format"))

    def context_edit(self, kind: str) -> JsonObject | None:
        """The entry of `context_management.edits` with this type."""
        edits = as_list(self.get("context_management", "edits"))
        return next((edit for edit in edits if dig(edit, "type") == kind), None)


class Parameters(Setup):
    """All but the messages, whose list is empty in `body`."""

    _out_of_reach = frozenset({"messages"})

    def __init__(self, setup: Setup, headers: dict[str, str] | None, body: JsonObject, system: list[Block]) -> None:
        vars(self).update(vars(setup))
        self.setup = setup
        self.headers = headers  # names in lower case; None when they were not given
        self.body = self._fields = body
        self.system = system
        self._marked = [block for block in (*self.tools, *system) if block.marker is not None]


class Request(Parameters):
    _out_of_reach = frozenset()
    thread: "ThreadLink | None" = None  # in a replay. The body of a continuation is then the rebuilt one

    def __init__(self, parameters: Parameters, body: JsonObject, history: History, size: int = 0) -> None:
        self.__dict__ = vars(parameters).copy()
        self.body = self._fields = body
        self.parameters = parameters
        self.history = history
        self.messages, self.turns, self.system_messages = history.messages, history.turns, history.system_messages
        self.size = size  # about the length of the body as compact JSON, where it was measured
        self.last_user = history.last_user

    def blocks_of(self, kind: str) -> Sequence[Block]:
        if kind in ROUTINE_TYPES:
            return [block for turn in self.turns if kind in turn.types for block in turn.blocks if block.type == kind]
        return self.history.by_type.get(kind, ())

    def blocks(self) -> Iterator[Block]:
        """Those of the prompt, then those of each message."""
        yield from self.system
        for message in self.messages:
            yield from message.blocks

    @property
    def files(self) -> list[Block]:
        """Every image, document and search result, also inside results and documents, in the order of the messages."""
        found = [block for kind in sorted(FILE_TYPES) for block in self.blocks_of(kind)] + self.history.result_files
        found += [image for block in found for image in block.inner_images]
        return sorted(found, key=attrgetter("message"))

    @property
    def has_files(self) -> bool:
        return bool(self.history.result_files) or not FILE_TYPES.isdisjoint(self.history.by_type)

    def first_call(self, call_id: str) -> Block | None:
        """The first `tool_use`, `server_tool_use` or `mcp_tool_use` block with this id."""
        return self.calls.get(call_id)

    @cached_property
    def calls(self) -> dict[str, Block]:
        """The first call with each id."""
        callers = [message for message in self.messages if message.call_ids]
        calls = [block for message in callers for block in message.blocks if block.type in CALL_TYPES]
        return {block.string("id"): block for block in reversed(calls)}

    def is_cleared(self, message: Message) -> bool:
        """Whether it is a reminder that the model no longer reads."""
        return message.turn_scoped and message.index < self.last_user

    @property
    def markers(self) -> list[Block]:
        """The blocks that carry `cache_control`, in the order in which the API reads them."""
        return self._marked + self.history.marked

    @property
    def counted_markers(self) -> list[Block]:
        """Those of the messages that a thread holds do not count."""
        held = self.thread.held if self.thread else 0
        return [block for block in self.markers if not 0 <= block.message < held] if held else self.markers

    @property
    def threshold_summary(self) -> Block | None:
        """The latest one: the API reads no message content before it."""
        summaries = self.blocks_of("compaction")
        return next(filter(is_threshold_summary, reversed(summaries)), None) if summaries else None

    @property
    def last_cacheable(self) -> Block | None:
        """The block that top-level `cache_control` marks."""
        for message in reversed(self.messages):
            for block in () if message.turn_scoped else reversed(message.blocks):
                if block.type not in THINKING_TYPES and (block.text or block.type != "text"):
                    return block
        return self.system[-1] if self.system else None


def parse(given: object, platform: str | None = None) -> Request:
    """One request of plain JSON, to be read rather than checked."""
    envelope = open_envelope(given)
    body = envelope.body
    setup = Setup(envelope, Options(platform), parse_blocks(as_list(body.get("tools")), "tools"))
    parameters = Parameters(setup, envelope.headers, without_messages(body), parse_blocks(body.get("system"), "system"))
    messages = [Message(value, index, Memo()) for index, value in enumerate(as_list(body.get("messages")))]
    return Request(parameters, body, EMPTY.continued(0, messages))


def without_messages(body: JsonObject) -> JsonObject:
    return body | {"messages": []} if isinstance(body.get("messages"), list | tuple) else body
