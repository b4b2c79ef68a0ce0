"""A digest of what each thinking block is bound to, the same in every process, for simulated signatures."""

from hashlib import blake2b
from typing import NamedTuple

from tutorial.rules.parser import Parser
from tutorial.rules.prefix.reader import TrailReader
from tutorial.rules.prefix.records import Records
from tutorial.rules.prefix.trail import START
from tutorial.rules.prompt import PromptReader


class Binding(NamedTuple):
    path: str
    signature: str
    head: str  # `system` and the loaded tools
    history: str  # the content before the block, with the deferred tools that it names


def bindings(request: object) -> list[Binding]:
    """One for each signed thinking block. To sign a reply, append it to its request with placeholder signatures."""
    parsed = Parser().parse(request)
    prompt = PromptReader().read(parsed)
    reader = TrailReader(Records())
    reader.read(parsed, prompt)
    tools = sorted(ascii(piece.form) for piece, _ in prompt.head.loaded)
    head = _digest(tools, [piece.form for piece, _ in prompt.head.system if piece.form])
    found = []
    link, history = START, ""
    for block, signature, trail, _ in reader.thoughts:
        if trail is None:
            continue
        if trail.back_to(link.depth).digest != link.digest:  # a threshold summary came between
            link, history = START, ""
        for step in trail.since(link.depth):
            named = [prompt.head.deferred.get(name) for name in step.piece.references]
            history = _digest(history, step.piece.role, step.piece.form, [part[0].form for part in named if part])
        link = trail
        found.append(Binding(block.path, signature, head, history))
    return found


def _digest(*values: object) -> str:
    return blake2b(ascii(values).encode(), digest_size=12).hexdigest()
