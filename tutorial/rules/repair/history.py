"""Put edited messages back as they were sent, and keep what the edits said for the end of the conversation."""

from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from tutorial.rules.blocks import THINKING_TYPES, Block
from tutorial.rules.history import Message
from tutorial.rules.repair.amendments import amendments, paragraphs
from tutorial.rules.repair.proposal import as_blocks, remarked
from tutorial.rules.repair.results import Note
from tutorial.rules.repair.texts import strings_in
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.values import Json, plain

_SOURCES = {"user": "an earlier message of mine", "assistant": "an earlier reply of yours"}
_MOST_ALIGNED = 200  # adjacent system messages; aligning them takes quadratic time

Pair = tuple[Message | None, Message | None]  # as it was, and as it is


class Restored(NamedTuple):
    messages: list[Json]
    corrections: list[str]  # for the newest user turn
    late: list[Json]  # system messages that belong at the end
    edited: list[str]  # paths
    discarded: list[str]  # paths of edited blocks whose new content no later message can carry


def restore(old: CheckedRequest, new: CheckedRequest) -> Restored | Note:
    """Or the reason why the history is better left as it is."""
    pairs = _align(old, new)
    if pairs is None:
        return Note("history-cut")
    restored = Restored([], [], [], [], [])
    for was, now in pairs:
        if now and (was is now or (was and _key(old, was) == _key(new, now))):
            restored.messages.append(plain(now.value))
            continue
        if was and now and not new.thinking.invalid and _thinking_in(was) > _thinking_in(now):
            return Note("thinking-left-out")
        if was and now and was.role != "system":
            before, after = (paragraphs(block.text for block in each.blocks) for each in (was, now))
            restored.corrections.extend(amendments(before, after, _SOURCES.get(now.role, "")))
            restored.discarded.extend(_discarded(old, was, new, now))
        elif now:
            restored.late.extend(_late(was, now))
        if was:
            restored.messages.append(_as_sent(was, now))
        restored.edited.extend(message.path for message in (now, was) if message)
    return restored


def _late(was: Message | None, now: Message) -> list[Json]:
    """The text of an edited instruction is left out: the caller says what it replaces."""
    message = plain(now.value)
    if was and not now.turn_scoped and not was.turn_scoped:
        message["content"] = [plain(block.value) for block in now.blocks if block.type != "text"]
        return [message] if message["content"] or message.get("output_config") else []
    return [message]


def _key(checked: CheckedRequest, message: Message) -> tuple[object, ...]:
    return (message.role, *(fingerprint.exact for fingerprint, _ in checked.prompt.rows[message.index]))


def _thinking_in(message: Message) -> int:
    return sum(block.type in THINKING_TYPES for block in message.blocks)


def _align(old: CheckedRequest, new: CheckedRequest) -> list[Pair] | None:
    """Pairs each message of the old request with its counterpart. None if turns were cut, inserted or replaced."""
    before, after = ([each for each in checked.request.messages if each.role != "system"] for checked in (old, new))
    if len(after) < len(before) or any(was.role != now.role for was, now in zip(before, after, strict=False)):
        return None
    old_keys, new_keys = [_key(old, each) for each in before], [_key(new, each) for each in after]
    edited = [number for number, key in enumerate(old_keys) if key != new_keys[number]]
    # A cut or an insertion can keep the roles in step. An old message at a new place gives it away.
    if not {old_keys[number] for number in edited}.isdisjoint(new_keys[number] for number in edited):
        return None
    if edited and edited[-1] == len(after) - 1:  # nothing builds on the old version: a retry or a fork
        return None
    pairs: list[Pair] = []
    old_start = new_start = 0
    for was, now in zip(before, after, strict=False):
        pairs += _align_systems(old, range(old_start, was.index), new, range(new_start, now.index))
        pairs.append((was, now))
        old_start, new_start = was.index + 1, now.index + 1
    reply = after[len(before)].index if len(after) > len(before) else None
    if reply is None:  # no reply came between, so system messages at the end are free to change
        reply = new_start
    else:
        pairs += _align_systems(old, range(old_start, len(old.request.messages)), new, range(new_start, reply))
    return pairs + [(message, message) for message in new.request.messages[reply:]]


def _align_systems(old: CheckedRequest, old_range: range, new: CheckedRequest, new_range: range) -> list[Pair]:
    before = [old.request.messages[index] for index in old_range]
    after = [new.request.messages[index] for index in new_range]
    if min(len(before), len(after)) > _MOST_ALIGNED:
        return list(zip_longest(before, after))
    matcher = SequenceMatcher(None, [_key(old, each) for each in before], [_key(new, each) for each in after])
    pairs: list[Pair] = []
    for kind, i, i_end, j, j_end in matcher.get_opcodes() if before or after else ():
        if kind == "equal" or i_end - i == j_end - j:
            pairs += zip(before[i:i_end], after[j:j_end], strict=True)
        else:
            pairs += [(was, None) for was in before[i:i_end]] + [(None, now) for now in after[j:j_end]]
    return pairs


def _discarded(old: CheckedRequest, was: Message, new: CheckedRequest, now: Message) -> list[str]:
    """The blocks other than text that say something new. A result that was only cut short does not."""
    known = {fingerprint.loose for fingerprint, _ in old.prompt.rows[was.index]}
    results = {block.string("tool_use_id"): block for block in was.blocks if block.type == "tool_result"}
    return [
        block.path
        for fingerprint, block in new.prompt.rows[now.index]
        if fingerprint.loose not in known and block.type not in (*THINKING_TYPES, "text")
        if not _is_cut_short(block, results.get(block.string("tool_use_id")))
    ]


def _is_cut_short(block: Block, result: Block | None) -> bool:
    if result is None or block.type != "tool_result" or block.raw.get("is_error") != result.raw.get("is_error"):
        return False
    before, after = ("\n".join(strings_in(each.raw.get("content"))) for each in (result, block))
    return before.startswith(after)


def _as_sent(was: Message, now: Message | None) -> Json:
    message = plain(was.value)
    current = now.blocks if now and was.role != "system" else []
    if any(block.marker for block in (*was.blocks, *current)):
        message["content"] = remarked(as_blocks(message.get("content")), [block.value for block in current])
    return message
