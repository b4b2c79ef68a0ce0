"""A plainly labelled simulated reply to a request. No model is involved, and equal requests get equal content."""

from collections.abc import Iterable

from tutorial.rules import Replay
from tutorial.rules.values import JsonObject
from tutorial.simulate.events import events_of
from tutorial.simulate.reply import reply_to

__all__ = ["events_of", "reply_to", "simulate"]


def simulate(
    requests: Iterable[object],
    *,
    platform: str = "claude-api",
    model: str | None = None,
    betas: Iterable[str] | None = None,
    one_conversation: bool = True,
    think: bool | None = None,
    call: bool | None = None,
    lang: str = "en",
) -> JsonObject:
    """The reply to the last request of a conversation, whatever its verdict."""
    replay = Replay(platform=platform, model=model, betas=betas, one_conversation=one_conversation)
    return reply_to(replay.send_until(requests), think=think, call=call, lang=lang)
