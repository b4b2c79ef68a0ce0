"""Put edited messages back as they were sent, and keep what the edits said for the end of the conversation."""

from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from tutorial.rules.mending.draft import as_blocks, remarked
from tutorial.rules.mending.repair import Note
from tutorial.rules.mending.texts import looks_redacted, text_of, words
from tutorial.rules.replay import Trial
from tutorial.rules.request import THINKING_TYPES, Block, Message
from tutorial.rules.values import Json, plain, shared_length

_CORRECTIONS = {
    "user": "Update to an earlier message of mine:",
    "assistant": "Correction to an earlier reply of yours:",
}
# What a client writes in place of the text that it cuts.
_TRIMMING_WORDS = {
    "truncated",
    "trimmed",
    "shortened",
    "cleared",
    "omitted",
    "old",
    "tool",
    "result",
    "output",
    "content",
}
_MOST_ALIGNED = 200  # adjacent system messages; aligning them takes quadratic time

Pair = tuple[Message | None, Message | None]  # as it was, and as it is


class Restored(NamedTuple):
    messages: list[Json]
    corrections: list[str]  # for the newest user turn
    late: list[Json]  # system messages that belong at the end
    edited: list[str]  # paths


def restore(old: Trial, new: Trial) -> Restored | Note:
    """Or the reason why the history is better left as it is."""
    pairs = _align(old, new)
    if pairs is None:
        return Note("history-cut")
    restored = Restored([], [], [], [])
    for was, now in pairs:
        if now and (was is now or (was and _key(old, was) == _key(new, now))):
            restored.messages.append(plain(now.value))
            continue
        if was and looks_redacted(was.value, now.value if now else _instructions(new)):
            return Note("secret-removed")
        if was and now and not new.thinking.invalid and _thinking_in(was) > _thinking_in(now):
            return Note("thinking-left-out")
        if was and now and was.role != "system":
            corrections = _corrections(old, was, new, now)
            if corrections is None:
                return Note("edit-cannot-move", {"path": now.path})
            restored.corrections.extend(corrections)
        elif now:
            restored.late.append(plain(now.value))
        if was:
            restored.messages.append(_as_sent(was, now))
        restored.edited.extend(message.path for message in (now, was) if message)
    return restored


def _key(trial: Trial, message: Message) -> tuple[object, ...]:
    return (message.role, *(piece.exact for piece, _ in trial.prompt.rows[message.index]))


def _thinking_in(message: Message) -> int:
    return sum(block.type in THINKING_TYPES for block in message.blocks)


def _instructions(trial: Trial) -> list[Json]:
    return [trial.request.get("system"), *(message.value for message in trial.request.system_messages)]


def _align(old: Trial, new: Trial) -> list[Pair] | None:
    """Pairs each message of the old request with its counterpart. None if turns were cut, inserted or replaced."""
    before, after = ([each for each in trial.request.messages if each.role != "system"] for trial in (old, new))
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


def _align_systems(old: Trial, old_range: range, new: Trial, new_range: range) -> list[Pair]:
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


def _corrections(old: Trial, was: Message, new: Trial, now: Message) -> list[str] | None:
    """The new text of an edited turn. None if it holds anything new that cannot be said in a user's voice."""
    known = {piece.loose for piece, _ in old.prompt.rows[was.index]}
    old_text = "".join("".join(block.text for block in was.blocks).split())
    results = {block.string("tool_use_id"): block for block in was.blocks if block.type == "tool_result"}
    texts = []
    for piece, block in new.prompt.rows[now.index]:
        if piece.loose is None or piece.loose in known or block.type in THINKING_TYPES:
            continue
        if block.type == "text":
            if "".join(block.text.split()) not in old_text:
                texts.append(block.text)
        elif not _is_trimmed(block, results.get(block.string("tool_use_id"))):
            return None
    return [f"{_CORRECTIONS.get(now.role, '')} {text}" for text in texts]


def _is_trimmed(block: Block, result: Block | None) -> bool:
    """Whether the block is the old tool result with parts left out, and so says nothing new."""
    if result is None or block.type != "tool_result" or block.raw.get("is_error") != result.raw.get("is_error"):
        return False
    before, after = text_of(result.raw.get("content")), text_of(block.raw.get("content"))
    start = shared_length(before, after)
    return len(after) < len(before) and words(after[start:]) <= words(before[start:]) | _TRIMMING_WORDS


def _as_sent(was: Message, now: Message | None) -> Json:
    message = plain(was.value)
    current = now.blocks if now and was.role != "system" else []
    if any(block.marker for block in (*was.blocks, *current)):
        message["content"] = remarked(as_blocks(message.get("content")), [block.value for block in current])
    return message
