"""What a model id becomes when the draft moves to another platform."""

from collections.abc import Iterable
from functools import lru_cache

from tutorial.rules import check, facts
from tutorial.rules.envelope import DEFAULT_PLATFORM


def spellings(model_ids: Iterable[object]) -> dict[str, dict[str, str]]:
    """By id and platform. The new ids are listed too, as the next change may come before the page is redrawn."""
    table: dict[str, dict[str, str]] = {}
    waiting = list(model_ids)
    while waiting:
        spelled = waiting.pop()
        if isinstance(spelled, str) and spelled not in table and (model := facts.find_model(spelled)):
            table[spelled] = _on_each_platform(spelled, model.id)
            waiting += table[spelled].values()
    return table


@lru_cache(maxsize=256)
def _on_each_platform(spelled: str, plain: str) -> dict[str, str]:
    """On its own platform an id stays as it is, with its region, date or ARN."""
    findings = check([{"model": spelled}]).requests[0].findings
    own = next((each.params["platform"] for each in findings if each.rule == "model-of-other-platform"), None)
    return {
        name: spelled if name == (own or DEFAULT_PLATFORM) else platform.spell(plain)
        for name, platform in facts.platforms().items()
    }
