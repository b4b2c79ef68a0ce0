"""A digest of what each thinking block is bound to, the same in every process, for simulated signatures."""

from hashlib import blake2b
from typing import NamedTuple

from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.identical import exact_key
from tutorial.rules.prefix.chain import START
from tutorial.rules.prefix.reader import ChainReader
from tutorial.rules.prefix.records import Records
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.values import JsonObject

REPLY = "the reply"


class Binding(NamedTuple):
    signature: str
    head: str  # `system` and the loaded tools
    history: str  # the content before the block, with the deferred tools that it names


def bindings(checked: CheckedRequest, summary: JsonObject | None = None) -> list[Binding]:
    """One for each signed thinking block, then REPLY's. `summary` is a threshold summary that the reply opens with."""
    prompt, reader = checked.prompt, ChainReader(Records())
    reader.read(checked.request, prompt)
    end = START.then(Fingerprint(summary, "assistant"), START.block) if summary else reader.starts[-1]
    tools = sorted(_digest(fingerprint.form) for fingerprint, _ in prompt.head.loaded)
    head = _digest(tools, [fingerprint.form for fingerprint, _ in prompt.head.system if fingerprint.form])
    found = []
    link, history = START, ""
    for signature, chain in [*((each.signature, each.chain) for each in reader.signed_blocks), (REPLY, end)]:
        if chain is None:
            continue
        if not chain.passes(link):  # a threshold summary came between
            link, history = START, ""
        for step in chain.since(link.depth):
            named = [prompt.head.deferred.get(name) for name in step.fingerprint.references]
            history = _digest(
                history, step.fingerprint.role, step.fingerprint.form, [part[0].form for part in named if part]
            )
        link = chain
        found.append(Binding(signature, head, history))
    return found


def _digest(*values: object) -> str:
    return blake2b(exact_key(values), digest_size=12).hexdigest()
