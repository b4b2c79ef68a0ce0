"""The prompt in the order in which the cache hashes it: tools, system, messages."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, chain, groupby
from operator import attrgetter

from tutorial.rules import facts, tokens
from tutorial.rules.blocks import Block, is_threshold_summary
from tutorial.rules.cache.clearing import Clearing, is_worthwhile, may_clear, old_thinking, old_tool_uses
from tutorial.rules.fingerprint import CITATIONS, DEFINITION, IMAGE, UNESTIMATED, Fingerprint
from tutorial.rules.prompt import NO_HEAD, NO_PART, Head, Part, Prompt
from tutorial.rules.request import Request, Setup
from tutorial.rules.target import thinking_is_off
from tutorial.rules.values import Json, JsonObject, as_object, dig, shared_length

_ANY_UNESTIMATED = sum(UNESTIMATED.values())
RUN_TYPES = ("tool_use", "tool_result")


class Steps:
    """Blocks in order, with running totals. Index 0 stands for the empty prefix."""

    __slots__ = ("digests", "parts", "sent", "sizes", "traits")

    def __init__(self) -> None:
        self.parts: list[Part] = [NO_PART]
        self.sent = [0]  # each block's own hash
        self.digests = [0]
        self.sizes = [0.0]  # in tokens
        self.traits = [0]

    def first(self, length: int) -> "Steps":
        steps = Steps.__new__(Steps)
        steps.parts, steps.sent, steps.digests = self.parts[:length], self.sent[:length], self.digests[:length]
        steps.sizes, steps.traits = self.sizes[:length], self.traits[:length]
        return steps

    def add(self, parts: list[Part], model: facts.Model) -> None:
        sent, digests, sizes, all_traits = self.sent, self.digests, self.sizes, self.traits
        digest, size, traits, rate = digests[-1], sizes[-1], all_traits[-1], model.token_rate
        self.parts += parts
        for fingerprint, block in parts:
            if block.type == "compaction" and is_threshold_summary(block):  # the API drops all that comes before
                digest, size, traits = 0, 0, traits & ~_ANY_UNESTIMATED
            if fingerprint.traits:  # an image is one of them
                traits |= fingerprint.traits
                for image in fingerprint.images:
                    size += tokens.image_tokens(*image, model)
            sent.append(fingerprint.exact)
            digests.append(digest := hash((digest, fingerprint.exact)))
            sizes.append(size := size + fingerprint.size * rate)
            all_traits.append(traits)

    def skip(self, part: Part, sent: int, placeholder: float = 0) -> None:
        """A block that is sent but that the model does not read, unless as a placeholder of so many tokens."""
        self.parts.append(part)
        self.sent.append(sent)
        self.sizes.append(self.sizes[-1] + placeholder)
        self.digests.append(self.digests[-1])
        self.traits.append(self.traits[-1])


class Level:
    """One of the three sections. Its entries also depend on its settings and on every level before it."""

    __slots__ = ("name", "root", "settings", "size_before", "steps")

    def __init__(self, name: str, settings: JsonObject, steps: Steps, root: int, size: float) -> None:
        self.name = name
        self.settings = settings
        self.steps = steps
        self.root = root
        self.size_before = size

    def with_steps(self, steps: Steps) -> "Level":
        return Level(self.name, self.settings, steps, self.root, self.size_before)

    def key(self, index: int) -> int:
        return hash((self.root, self.steps.digests[index]))


Layout = tuple[Level, Level, Level]
Place = tuple[int, int]  # a level of the layout, and an index in it


class LayoutBuilder:
    """The builders of one log share `levels`, since its conversations mostly have the same prompt and settings."""

    def __init__(self, levels: dict[object, Layout]) -> None:
        self._known_levels = levels
        self._head = NO_HEAD
        self._model: facts.Model  # of the latest request
        self._counted_by: object = None
        self._tools, self._system, self._messages = Steps(), Steps(), Steps()
        self._searches: list[Fingerprint] = []
        self._starts = [1]  # where each message's steps begin, and where they end
        self._dropped: list[Block] = []
        self._cleared: set[Block] = set()
        self.clearings: list[Clearing] = []  # in the latest layout
        self._last_user = -1

    def build(self, request: Request, prompt: Prompt, unchanged: int, dropped: list[Block]) -> Layout:
        """`dropped` holds the thinking blocks that the API leaves out, in order."""
        self.clearings = []
        if not may_clear(request):
            return self._build(request, prompt, unchanged, dropped, set())
        thinking = old_thinking(request)
        cleared = set(thinking.blocks if thinking else ())
        layout = self._build(request, prompt, unchanged, dropped, cleared)
        if thinking:
            self.clearings.append(thinking._replace(tokens=self._tokens_of(cleared.difference(dropped), prompt)))
        if uses := old_tool_uses(request, total_tokens(layout)):
            frames = sum(tokens.FRAMES.get(block.type, 0) for block in uses.blocks) * self._model.token_rate
            uses = uses._replace(tokens=self._tokens_of(uses.blocks, prompt) - round(frames))
            if is_worthwhile(request, uses):
                self.clearings.append(uses)
                return self._build(request, prompt, len(request.messages), dropped, cleared.union(uses.blocks))
        return layout

    def _tokens_of(self, blocks: Iterable[Block], prompt: Prompt) -> int:
        steps = Steps()
        steps.add([prompt.rows[block.message][block.index] for block in blocks], self._model)
        return round(steps.sizes[-1])

    def _build(
        self, request: Request, prompt: Prompt, unchanged: int, dropped: list[Block], cleared: set[Block]
    ) -> Layout:
        last_user = request.last_user
        resume = min(unchanged, self._first_hidden_change(request, dropped, last_user))
        if cleared or self._cleared:
            resume = min([resume, *(block.message for block in cleared ^ self._cleared)])
        model = model_for_estimates(request)
        if (counted_by := (model.token_rate, model.image_limits)) != self._counted_by:
            self._head, resume = NO_HEAD, 0  # everything is counted again
        self._model, self._counted_by = model, counted_by
        if prompt.head is not self._head:
            if _definitions(prompt.head) != _definitions(self._head):
                resume = 0
            self._read_head(prompt.head)
        self._dropped, self._cleared, self._last_user = dropped, cleared, last_user
        self._read_messages(request, prompt, resume)

        choice = as_object(request.get("tool_choice"))
        context = prompt.head, self._messages.traits[-1], request.setup, repr(choice)
        if not (levels := self._known_levels.get(context)):
            levels = self._known_levels[context] = self._levels(request.setup, choice)
        tools, system, messages = levels
        return tools, system, messages.with_steps(self._messages)

    def _levels(self, setup: Setup, tool_choice: JsonObject) -> Layout:
        """Without the messages' steps."""
        tool_settings, system_settings, message_settings = self._settings(setup, tool_choice)
        added = self._added_tokens(setup, tool_choice)
        tools = Level("tools", tool_settings, self._tools, hash(repr(tool_settings)), added[0])
        system = _after(tools, "system", system_settings, self._system, added[1])
        return tools, system, _after(system, "messages", message_settings, Steps(), added[2])

    def _added_tokens(self, setup: Setup, tool_choice: JsonObject) -> tuple[float, float, float]:
        """The API's own instructions, each at the level whose cache its setting changes."""
        rate = self._model.token_rate
        usual, forced = self._model.tool_prompt_tokens if setup.tools else (0, 0)
        system = sum(search.size for search in self._searches)
        system += tokens.CITATIONS_PROMPT if self._messages.traits[-1] & CITATIONS else 0
        if schema := output_schema(setup):
            system += tokens.FORMAT_PROMPT + tokens.json_tokens(schema, len(repr(schema)))
        messages = tokens.REQUEST_FRAME + tokens.THINKING_BUDGET_PROMPT * (setup.get("thinking", "type") == "enabled")
        is_forced = tool_choice.get("type") in ("any", "tool")
        return usual, system * rate, messages * rate + (forced - usual) * is_forced

    def _settings(self, setup: Setup, choice: JsonObject) -> tuple[JsonObject, JsonObject, JsonObject]:
        traits = self._messages.traits[-1]
        thinking = as_object(setup.get("thinking")) or {"type": "disabled" if thinking_is_off(setup) else "adaptive"}
        return (
            {
                "model": setup.model.id if setup.model else setup.model_id,
                "tool_definition": not self._head.loaded and bool(traits & DEFINITION),
            },
            {
                "web_search": [search.exact for search in self._searches],
                "speed": "fast" if setup.is_fast else "standard",
                "citations": bool(traits & CITATIONS),
                "format": output_schema(setup),
            },
            {
                "tool_choice": {name: choice[name] for name in sorted(choice) if choice[name]} or {"type": "auto"},
                "thinking": {name: thinking[name] for name in ("type", "budget_tokens") if thinking.get(name)},
                "effort": setup.get("output_config", "effort") or (setup.model and setup.model.default_effort) or None,
                "images": bool(traits & IMAGE),
            },
        )

    def _first_hidden_change(self, request: Request, dropped: list[Block], last_user: int) -> int:
        """The first message in which a block has been cleared, dropped or brought back since the last request."""
        if not (dropped or self._dropped or request.system_messages):
            return len(request.messages)
        changes = [len(request.messages)]
        shared = shared_length(dropped, self._dropped)
        changes += [blocks[shared].message for blocks in (dropped, self._dropped) if len(blocks) > shared]
        systems = request.system_messages
        start = bisect_left(systems, min(last_user, self._last_user), key=attrgetter("index"))
        return min(changes + [message.index for message in systems[start:] if message.turn_scoped])

    def _read_head(self, head: Head) -> None:
        if head.tools is not self._head.tools:
            # Web search is switched on in the system prompt, so toggling it spares the other tools.
            self._searches = [each for each, _ in filter(_is_search, head.loaded)]
            self._tools = Steps()
            for is_search, run in groupby(head.loaded, _is_search):
                if is_search:
                    for part in run:
                        self._tools.skip(part, 0)
                        self._tools.traits[-1] |= part[0].traits
                else:
                    self._tools.add(list(run), self._model)
        self._system = Steps()
        self._system.add(head.system, self._model)
        self._head = head

    def _read_messages(self, request: Request, prompt: Prompt, resume: int) -> None:
        del self._starts[resume + 1 :]
        steps = self._messages = self._messages.first(self._starts[-1])
        dropped = set(self._dropped[bisect_left(self._dropped, resume, key=attrgetter("message")) :])
        deferred, cleared, rate = prompt.head.deferred, self._cleared, self._model.token_rate
        read: list[Part] = []  # added in one go, up to the next block that is not read
        rows = prompt.rows[resume:]
        if not (dropped or cleared or deferred or request.system_messages):  # every block is read, and nothing else
            self._starts += accumulate(map(len, rows), initial=self._starts.pop())
            steps.add(list(chain.from_iterable(rows)), self._model)
            return
        for message, row in zip(request.messages[resume:], rows, strict=True):
            is_spent = message.turn_scoped and request.is_cleared(message)
            for part in row:
                fingerprint, block = part
                if is_spent or block in dropped or block in cleared:
                    steps.add(read, self._model)
                    is_dropped = block in dropped and not (is_spent or block in cleared)
                    frame = tokens.FRAMES[block.type] if block.type in RUN_TYPES else 0
                    steps.skip(part, ~fingerprint.exact if is_dropped else fingerprint.exact, frame * rate)
                    read = []
                    continue
                if fingerprint.references:  # a deferred tool enters the prompt where something names it
                    read += [deferred[name] for name in fingerprint.references if name in deferred]
                read.append(part)
            self._starts.append(len(steps.parts) + len(read))
        steps.add(read, self._model)

    def locate(self, block: Block) -> Place | None:
        """A block's level and its index there, in the latest layout."""
        if block.message >= 0:
            level, steps, start = 2, self._messages, self._starts[block.message]
        else:
            level, steps, start = (0, self._tools, 1) if block.is_tool else (1, self._system, 1)
        for index in range(start, len(steps.parts)):
            if steps.parts[index][1] is block:
                return level, index
        return None


def model_for_estimates(request: Request) -> facts.Model:
    return request.model or facts.default_model()


def output_schema(setup: Setup) -> Json:
    return dig(setup.output_format[1], "schema")


def total_tokens(layout: Layout) -> int:
    return round(layout[2].size_before + layout[2].steps.sizes[-1])


def unestimated(layout: Layout, place: Place = (2, -1)) -> tuple[tokens.Unestimated, ...]:
    """The kinds of part, up to and including a block, whose size is not known."""
    traits = layout[place[0]].steps.traits[place[1]]
    for level in layout[: place[0]]:
        traits |= level.steps.traits[-1]
    return _named(traits & _ANY_UNESTIMATED)


@cache
def _named(traits: int) -> tuple[tokens.Unestimated, ...]:
    return tuple(name for name, trait in UNESTIMATED.items() if traits & trait)


def _is_search(part: Part) -> bool:
    return part[1].type.startswith("web_search_")


def _definitions(head: Head) -> dict[str, tuple[int, str]]:
    return {name: (fingerprint.exact, block.path) for name, (fingerprint, block) in head.deferred.items()}


def _after(level: Level, name: str, settings: JsonObject, steps: Steps, added: float) -> Level:
    root = hash((level.key(-1), repr(settings)))
    return Level(name, settings, steps, root, level.size_before + level.steps.sizes[-1] + added)
