"""What we know about models, platforms and betas, as dated rows. docs/facts.md says how to update them."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple, get_args

from tutorial.rules.facts.decoding import FactsError, decode
from tutorial.rules.facts.tables import table

DEFAULT_MODEL = "claude-opus-5-6"
STRICT_VERSION = "2026-10-21"  # the API version that the 2.x SDKs send
VERSIONS = ("2023-06-01", STRICT_VERSION)
Effort = Literal["low", "medium", "high", "xhigh", "max"]
EFFORT_LEVELS = get_args(Effort)
Quirk = Literal[
    "effort-capped-without-thinking",  # it refuses `xhigh` and `max` while thinking is off
    "effort-fixed-without-thinking",  # it refuses a change of effort while thinking is off
    "may-ignore-relayed-words",  # it may ignore a user's words that come in a system message
    "distrusts-frequent-reminders",  # a system message after every tool result can look like an injection to it
    "account-bound",  # its thinking works only in the account that produced it
    "readers-unknown",  # no source says which other models read its thinking, or whose it reads
    "output-must-fit",  # it refuses a request whose input and `max_tokens` together exceed its window
    "standard-keywords-only",  # it refuses most keywords from outside JSON Schema in a schema that it enforces
]
Feature = Literal[
    "inline-tools", "inline-mcp", "diagnostics", "on-demand-compaction", "adjacent-system-messages",
    "automatic-caching", "cache-scope", "file-sources", "code-execution", "web-search", "web-fetch", "advisor",
    "skills", "mcp", "programmatic-calls", "fallbacks", "threads",
]  # fmt: skip
_NOT_INHERITED = (
    "name", "sources", "checked", "snapshot", "aliases", "retired", "long_prompt", "fast_mode", "fast_price_factor",
)  # fmt: skip
# A platform wraps the plain id: us.anthropic.claude-haiku-4-5-20251001-v1:0, claude-haiku-4-5@20251001.
_SPELLING = re.compile(r"(?:arn:.*/)?(?:(?:[a-z-]+\.)?anthropic\.)?(claude-[a-z0-9-]+?)(?:[-@](\d{8}))?(?:-v1(?::0)?)?")


class Prices(NamedTuple):
    """USD per million tokens."""

    input: float
    write_5m: float
    write_1h: float
    read: float
    output: float


class LongPrompt(NamedTuple):
    above: int  # tokens
    prices: Prices


class ToolPrompt(NamedTuple):
    """The tokens of the instructions that the API adds once any tool is declared."""

    usual: int
    forced: int  # with a `tool_choice` of `any` or `tool`


class ImageLimits(NamedTuple):
    """A larger image is scaled down to fit both."""

    side: int  # pixels
    tokens: int


class Model(NamedTuple):
    id: str
    name: str
    system_messages: Literal["yes", "no", "unofficial"]
    effort_messages: bool
    prefix_check: Literal["always", "maybe", "none"]
    min_cache_tokens: int
    token_rate: float
    tool_prompt_tokens: ToolPrompt
    image_limits: ImageLimits
    strips_thinking: bool
    prices: Prices
    thinking_types: tuple[Literal["adaptive", "enabled", "disabled", "between_tools"], ...]
    thinks_by_default: bool
    effort_levels: tuple[Effort, ...]
    default_effort: Literal[Effort, ""]
    takes: frozenset[
        Literal["prefill", "sampling", "temperature-with-top-p", "forced-tools", "inference-geo", "compaction"]
    ]
    quirks: frozenset[Quirk]
    reads: frozenset[str]
    context_tokens: int
    max_output_tokens: int
    sources: tuple[str, ...]
    checked: date
    snapshot: str | None = None
    aliases: tuple[str, ...] = ()
    retired: date | None = None
    long_output_tokens: int | None = None  # with the beta for it
    fast_mode: Literal["no", "yes", "beta", "ignored", "unknown"] = "no"
    fast_price_factor: float = 1
    refused_tools: tuple[str, ...] = ()
    bedrock_only_tools: tuple[str, ...] = ()
    long_prompt: LongPrompt | None = None

    def prices_for(self, prompt_tokens: int) -> Prices:
        if self.long_prompt and prompt_tokens > self.long_prompt.above:
            return self.long_prompt.prices
        return self.prices

    def reads_thinking_of(self, producer: "Model") -> bool | None:
        """Whether this model reads the producer's thinking blocks; None where no source says."""
        if producer is self or producer.id in self.reads or not producer.reads:
            return True
        return None if "readers-unknown" in self.quirks | producer.quirks else False


class Platform(NamedTuple):
    id: str
    name: str
    spelling: str
    max_request_mb: int
    max_image_mb: int
    sources: tuple[str, ...]
    checked: date
    part_of: str | None = None
    lacks: tuple[Feature, ...] = ()
    doubts: tuple[Feature, ...] = ()
    no_system_messages: tuple[str, ...] = ()
    no_effort_messages: tuple[str, ...] = ()
    prefix_check_models: tuple[str, ...] = ()  # empty when every model that has the check runs it here
    effort_models: tuple[str, ...] = ()  # empty when every model that has effort messages takes them here
    fast_models: tuple[str, ...] = ()
    unlisted_models: tuple[str, ...] = ()
    doubted_betas: tuple[str, ...] = ()
    documents_count_as_images: bool = False
    own_retirement_dates: bool = False

    def spell(self, model_id: str) -> str:
        return self.spelling.format(id=model_id)


def _file_of(model_id: str) -> str:
    return "models" if model_id in table("models") else "retired"


def _row(model_id: str, where: str) -> dict[str, Any]:
    """With the values of the earlier row that it is `like`."""
    rows = table("models") | table(_file_of(model_id))
    own = dict(rows[model_id])
    if (like := own.pop("like", None)) is None:
        return own
    if like not in list(rows)[: list(rows).index(model_id)]:
        raise FactsError(f"{where}: `like` must name an earlier row, and {like!r} is none.")
    return {key: value for key, value in _row(like, where).items() if key not in _NOT_INHERITED} | own


@cache
def _model(model_id: str) -> Model:
    where = f"{_file_of(model_id)}.toml, [{model_id}]"
    model = decode(Model, {"id": model_id} | _row(model_id, where), where)
    _check_ids(model.reads, f"{where}, reads")
    if not model.prices.read < model.prices.input < model.prices.write_5m < model.prices.write_1h < model.prices.output:
        raise FactsError(f"{where}, prices: the order is {', '.join(Prices._fields)}.")
    return model


def _check_ids(model_ids: Iterable[str], where: str) -> None:
    for model_id in set(model_ids) - table("models").keys():
        raise FactsError(f"{where}: there is no model {model_id!r}.")


@cache
def models() -> Mapping[str, Model]:
    """Every model of models.toml by its plain id, newest first."""
    return {model_id: _model(model_id) for model_id in reversed(table("models"))}


def retired_models() -> list[Model]:
    """Those of retired.toml."""
    return list(map(_model, table("retired")))


def default_model() -> Model:
    return _model(DEFAULT_MODEL)


@lru_cache(maxsize=256)
def _find_model(spelled: str) -> Model | None:
    match = _SPELLING.fullmatch(spelled)
    if not match:
        return None
    if match[1] not in table("models"):
        plain = "-".join(filter(None, match.groups()))
        return next((model for model in retired_models() if plain in (model.id, *model.aliases)), None)
    model = _model(match[1])
    return model if match[2] in (None, model.snapshot) else None


def find_model(spelled: object) -> Model | None:
    """The model behind an id in any platform's spelling; None for one that we do not know."""
    return _find_model(spelled) if isinstance(spelled, str) and len(spelled) < 300 else None


@cache
def _platform(platform_id: str) -> Platform:
    where = f"platforms.toml, [{platform_id}]"
    row = decode(Platform, {"id": platform_id} | table("platforms")[platform_id], where)
    _check_ids(row.no_system_messages + row.no_effort_messages + row.prefix_check_models, where)
    _check_ids(row.effort_models + row.fast_models + row.unlisted_models, where)
    return row


@cache
def platforms() -> Mapping[str, Platform]:
    """The platforms that a user can choose."""
    return {key: _platform(key) for key, row in table("platforms").items() if "part_of" not in row}


def endpoints() -> list[Platform]:
    """The platforms, and the second endpoint of one that has two."""
    return list(map(_platform, table("platforms")))


def find_platform(platform_id: str, spelled_model: object = None) -> Platform:
    """The endpoint that a request goes to. Bedrock has two, told apart by how the model id is spelled."""
    spelled = spelled_model if isinstance(spelled_model, str) else ""
    if platform_id == "bedrock" and spelled.startswith("anthropic.") and "-v1" not in spelled:
        return _platform("bedrock-mantle")
    return _platform(platform_id)


def betas() -> Mapping[str, list[str]]:
    """For each feature, the `anthropic-beta` values that turn it on; the first is the one to suggest."""
    headers: dict[str, list[str]] = table("betas")["headers"]
    return headers


@cache
def familiar_betas() -> frozenset[str]:
    return frozenset(table("betas")["familiar"]["values"].split()).union(*betas().values())


@cache
def checked() -> date:
    """The day on which the stalest row was last compared with its sources."""
    rows = [*table("models").values(), *table("platforms").values(), table("betas"), table("shapes")]
    oldest: date = min(row["checked"] for row in rows if "checked" in row)
    return oldest
