"""A digest of what each thinking block is bound to, the same in every process, for simulated signatures."""

from hashlib import blake2b
from typing import NamedTuple

from tutorial.rules.pieces import Piece
from tutorial.rules.prefix.reader import TrailReader
from tutorial.rules.prefix.records import Records
from tutorial.rules.prefix.trail import START
from tutorial.rules.replay import Trial
from tutorial.rules.sameness import exact_key
from tutorial.rules.values import JsonObject

REPLY = "the reply"


class Binding(NamedTuple):
    signature: str
    head: str  # `system` and the loaded tools
    history: str  # the content before the block, with the deferred tools that it names


def bindings(trial: Trial, summary: JsonObject | None = None) -> list[Binding]:
    """One for each signed thinking block, then REPLY's. `summary` is a threshold summary that the reply opens with."""
    prompt, reader = trial.prompt, TrailReader(Records())
    reader.read(trial.request._replace(resume=0), prompt)
    end = START.then(Piece(summary, "assistant"), "") if summary else reader.starts[-1]
    tools = sorted(_digest(piece.form) for piece, _ in prompt.head.loaded)
    head = _digest(tools, [piece.form for piece, _ in prompt.head.system if piece.form])
    found = []
    link, history = START, ""
    for signature, trail in [*((each.signature, each.trail) for each in reader.thoughts), (REPLY, end)]:
        if trail is None:
            continue
        if not trail.passes(link):  # a threshold summary came between
            link, history = START, ""
        for step in trail.since(link.depth):
            named = [prompt.head.deferred.get(name) for name in step.piece.references]
            history = _digest(history, step.piece.role, step.piece.form, [part[0].form for part in named if part])
        link = trail
        found.append(Binding(signature, head, history))
    return found


def _digest(*values: object) -> str:
    return blake2b(exact_key(values), digest_size=12).hexdigest()
