"""What a runner sends back. It may come from anyone's browser."""

from typing import Annotated, Any

import msgspec

Number = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]


class Raised(msgspec.Struct, frozen=True):
    event: Number | None  # None while the code loads or the first builder is made
    name: str
    message: str
    line: Number | None = None


class Outcome(msgspec.Struct, frozen=True):
    requests: list[Any]
    error: Raised | None = None
    changed_start: Number | None = None  # the first event after which `start` was not as it had been given


def read_outcomes(given: object, scenarios: int, *, is_cut: bool = False) -> list[Outcome]:
    try:
        outcomes = msgspec.convert(given, list[Outcome])
    except msgspec.ValidationError as error:
        raise ValueError(f"These are not a runner's outcomes: {error}.") from None
    if len(outcomes) > scenarios or (len(outcomes) < scenarios and not is_cut):
        raise ValueError(f"There are {len(outcomes)} outcomes for {scenarios} scenarios.")
    return outcomes
