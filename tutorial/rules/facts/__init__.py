"""What we know about models, platforms and betas, as dated rows. docs/facts.md says how to update them."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from tutorial.rules.facts.tables import table

DEFAULT_MODEL = "claude-opus-5-6"
STRICT_VERSION = "2026-10-21"  # the API version that the 2.x SDKs send
VERSIONS = ("2023-06-01", STRICT_VERSION)
EFFORT_LEVELS = ("low", "medium", "high", "xhigh", "max")
_NOT_INHERITED = ("snapshot", "long_prompt", "max_output_tokens")
# A platform wraps the plain id: us.anthropic.claude-haiku-4-5-20251001-v1:0, claude-haiku-4-5@20251001.
_SPELLING = re.compile(r"(?:arn:.*/)?(?:(?:[a-z-]+\.)?anthropic\.)?(claude-[a-z0-9-]+?)(?:[-@](\d{8}))?(?:-v1(?::0)?)?")


class Prices(NamedTuple):
    """USD per million tokens."""

    input: float
    write_5m: float
    write_1h: float
    read: float
    output: float


class Model(NamedTuple):
    id: str
    name: str
    snapshot: str | None
    system_messages: Literal["yes", "no", "unofficial"]
    effort_messages: bool
    prefix_check: Literal["always", "maybe", "none"]
    min_cache_tokens: int
    max_output_tokens: int | None
    chars_per_token: float
    prices: Prices
    long_prompt: tuple[int, Prices] | None
    thinking_types: tuple[str, ...]
    thinks_by_default: bool
    effort_levels: tuple[str, ...]
    default_effort: str | None
    takes: frozenset[str]
    quirks: frozenset[str]
    reads: frozenset[str]
    sources: tuple[str, ...]
    checked: date

    def prices_for(self, prompt_tokens: int) -> Prices:
        if self.long_prompt and prompt_tokens > self.long_prompt[0]:
            return self.long_prompt[1]
        return self.prices

    def reads_thinking_of(self, producer: "Model") -> bool | None:
        """Whether this model reads the producer's thinking blocks; None where no source says."""
        if producer.id in self.reads or not producer.reads:
            return True
        return None if "readers-unknown" in self.quirks | producer.quirks else False


class Platform(NamedTuple):
    id: str
    name: str
    spelling: str
    max_request_mb: int
    sources: list[str]
    checked: date
    part_of: str | None = None
    lacks: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    no_system_messages: tuple[str, ...] = ()
    no_effort_messages: tuple[str, ...] = ()
    prefix_check_models: tuple[str, ...] = ()  # empty when every model that has the check runs it here

    def spell(self, model_id: str) -> str:
        return self.spelling.format(id=model_id)


def _row(model_id: str) -> dict[str, Any]:
    own: dict[str, Any] = table("models")[model_id]
    return {**_row(own["like"]), **dict.fromkeys(_NOT_INHERITED), **own} if "like" in own else own


@cache
def _model(model_id: str) -> Model:
    row = _row(model_id)
    long_prompt = row.get("long_prompt")
    typed = {
        "id": model_id,
        "default_effort": row["default_effort"] or None,
        "prices": Prices(*row["prices"]),
        "long_prompt": long_prompt and (long_prompt["above"], Prices(*long_prompt["prices"])),
        "reads": frozenset(f"claude-{name}" for name in row["reads"]),
        **{key: frozenset(row[key]) for key in ("takes", "quirks")},
        **{key: tuple(row[key]) for key in ("thinking_types", "effort_levels", "sources")},
    }
    return Model._make(typed.get(key, row.get(key)) for key in Model._fields)


@cache
def models() -> Mapping[str, Model]:
    """Every model by its plain id, newest first."""
    return {model_id: _model(model_id) for model_id in reversed(table("models"))}


@lru_cache(maxsize=256)
def _find_model(spelled: str) -> Model | None:
    match = _SPELLING.fullmatch(spelled)
    if not match or match[1] not in table("models"):
        return None
    model = _model(match[1])
    return model if match[2] in (None, model.snapshot) else None


def find_model(spelled: object) -> Model | None:
    """The model behind an id in any platform's spelling; None for one that we do not know."""
    return _find_model(spelled) if isinstance(spelled, str) and len(spelled) < 300 else None


@cache
def _platform(platform_id: str) -> Platform:
    return Platform(platform_id, **table("platforms")[platform_id])


@cache
def platforms() -> Mapping[str, Platform]:
    """The platforms that a user can choose."""
    return {key: _platform(key) for key, row in table("platforms").items() if "part_of" not in row}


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
