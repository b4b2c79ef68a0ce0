"""Check one request by what its signatures record, without replaying the calls before it."""

import re
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from tutorial.rules import Finding, Replay, facts
from tutorial.rules.blocks import THINKING_TYPES, Block
from tutorial.rules.cache.digest import prefix_names
from tutorial.rules.prefix.records import Origin
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.values import JsonObject, as_list, dig
from tutorial.simulate.signatures import SignatureFields, opening_summary, prefix_tags, summary_content_tag, tag

FindCompaction = Callable[[str], JsonObject | None]  # a summary's signature -> the envelope that asked for it

_MOST_SUMMARIES = 4  # how many compactions a kept thinking block is followed back through
_MAY_BE_REAL = re.compile(r"[A-Za-z0-9+/]{100,}={0,2}")  # recorded traffic, which only the API can verify


class Recalled(NamedTuple):
    checked: CheckedRequest
    damage: list[Finding]  # signatures that are neither ours nor the API's
    unverified: list[Block]  # those that may be the API's
    written: list[bytes]  # the names of the cache entries that it leaves
    prefixes: dict[str, str]


def recall(
    envelope: JsonObject,
    platform: str,
    cached: Container[bytes],
    find_compaction: FindCompaction,
    thread: Sequence[JsonObject] = (),
) -> Recalled:
    """`thread` holds the calls, with their replies, that a continuation is rebuilt from."""
    replay = Replay(platform=platform, one_conversation=True)
    replay.recall_thread(thread)
    checked = replay.try_out(envelope)
    blocks = [block for kind in sorted(THINKING_TYPES) for block in checked.request.blocks_of(kind)]
    seals = {block.signature: seal for block in blocks if (seal := SignatureFields.read(block.signature))}
    signatures = {tag(block.signature): block.signature for block in blocks}

    def origins(prefixes: dict[str, str], *, unless_moved: bool) -> dict[str, Origin]:
        found = {}
        for signature, seal in seals.items():
            in_place = prefixes.get(signature) == seal.prefix
            if in_place or not unless_moved:
                predecessor = signatures.get(seal.predecessor, seal.predecessor) or None
                found[signature] = Origin(facts.find_model(seal.model), predecessor, in_place)
        return found

    steps, unseen = _before_summaries(envelope, {seal.summary for seal in seals.values()}, find_compaction)
    if steps and not thread:  # a thread refuses a signed summary
        replay = Replay(platform=platform, one_conversation=True)
        for whole, compaction in reversed(steps):
            earlier = replay.try_out(whole)
            replay.recall_thinking(earlier, origins(prefix_tags(earlier), unless_moved=True))
            replay.send(compaction)
        checked = replay.try_out(envelope)
    seals = {signature: seal for signature, seal in seals.items() if seal.summary not in unseen}
    prefixes = prefix_tags(checked)
    replay.recall_thinking(checked, origins(prefixes, unless_moved=False))

    # Which blocks are dropped decides what the cache sees, so the cache comes second.
    names = prefix_names(replay.try_out(envelope, instead_of=checked).cache_use.layout)
    replay.recall_cache(key for key, name in names.items() if name in cached)
    checked = replay.try_out(envelope, instead_of=checked)
    signed = [*checked.request.blocks_of("compaction"), *blocks]
    unverified = [block for block in signed if _MAY_BE_REAL.fullmatch(block.signature)]
    damage = [found for block in signed if not _MAY_BE_REAL.fullmatch(block.signature) and (found := _damage(block))]
    return Recalled(checked, damage, unverified, [names[entry.key] for entry in checked.cache_use.entries], prefixes)


def _before_summaries(
    envelope: JsonObject, wanted: set[str], find_compaction: FindCompaction
) -> tuple[list[tuple[JsonObject, JsonObject]], set[str]]:
    """Put back what each summary replaced, for thinking that was kept through it.

    Returns each longer conversation with its compaction request, newest first, and those of the `wanted` summaries
    that lie too far back to be seen.
    """
    steps: list[tuple[JsonObject, JsonObject]] = []
    while summary := opening_summary(envelope["body"]):
        wanted = wanted - {tag(summary)}
        compaction = find_compaction(summary) if wanted and len(steps) < _MOST_SUMMARIES else None
        if compaction is None:
            return steps, wanted
        messages = compaction["body"]["messages"] + _without_summary(envelope["body"]["messages"], summary)
        envelope = envelope | {"body": envelope["body"] | {"messages": messages}}
        steps.append((envelope, compaction))
    return steps, set()


def _without_summary(messages: list[JsonObject], signature: str) -> list[JsonObject]:
    kept = []
    for message in messages:
        blocks = as_list(dig(message, "content"))
        others = [block for block in blocks if dig(block, "signature") != signature]
        if len(others) == len(blocks):
            kept.append(message)
        elif others:
            kept.append(message | {"content": others})
    return kept


def _damage(block: Block) -> Finding | None:
    signature = block.signature
    if block.type in THINKING_TYPES:
        field = "signature" if block.type == "thinking" else "data"
        params = {"field": field, "variant": field}
        return None if SignatureFields.read(signature) else Finding("signature-empty", "rejected", block.path, params)
    content = summary_content_tag(signature)
    if not signature or content == tag(block.raw.get("content")):
        return None
    params = {} if content else {"error_code": "compaction_signature_invalid"}
    return Finding("compaction-block-edited", "rejected", block.path, params)
