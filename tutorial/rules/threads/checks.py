"""The rules of threads. Paths into the messages are those of the rebuilt request."""

from collections.abc import Iterator
from datetime import timedelta

from tutorial.rules import facts
from tutorial.rules.blocks import SIGNED_TYPES
from tutorial.rules.cache.clearing import CLEAR_THINKING
from tutorial.rules.change import Change
from tutorial.rules.log import LogEntry
from tutorial.rules.recording import Recording
from tutorial.rules.report import Finding, Outcome
from tutorial.rules.request import Request
from tutorial.rules.target import advice, platform_of, rejected, rejected_if, uncertain
from tutorial.rules.threads.fixed import changed_fields
from tutorial.rules.threads.link import CREATE_ONLY, ThreadLink
from tutorial.rules.values import JsonObject, as_list, as_text, dig

LIFETIME = timedelta(minutes=5)
PREVIOUS = "thread.previous_message_id"


def findings(
    entry: LogEntry, link: ThreadLink, request: Request, rival: LogEntry | None, *, is_named: bool
) -> list[Finding]:
    """`rival` has continued from the same reply. `is_named` says that the request's conversation is known."""
    found = list(_unsupported(request))
    if not link.continues:
        return found
    found += (rejected("thread-create-only-field", name, field=name) for name in CREATE_ONLY if name in link.sent)
    if link.unmatched:
        found += _changed(link.unmatched, link.fixed, "uncertain" if is_named else "advice")
    found += _changed(link.stored, link.fixed, "rejected")
    found += _continued_again(entry, link, rival) if rival else ()
    found += _not_found(entry, link)
    found += _new_messages(entry, link, request)
    if not link.is_whole:
        variant = "earlier" if link.held else "content" if link.before else None
        found.append(advice("history-held-by-server", "thread", variant=variant))
    return found


def _unsupported(request: Request) -> Iterator[Finding]:
    platform, rule = platform_of(request), "thread-unsupported-request"
    if "threads" in platform.lacks:
        yield rejected(
            "feature-not-on-platform", "thread", feature="threads", variant="threads", platform=platform.name
        )
    if request.batched:
        yield rejected(rule, "thread", variant="batch")
    paths = [
        f"context_management.edits.{index}"
        for index, edit in enumerate(as_list(request.get("context_management", "edits")))
        if dig(edit, "type") != CLEAR_THINKING or dig(edit, "keep") not in ("all", {"type": "all"})
    ]
    if request.get("compaction") is not None:
        paths.append("compaction")
    if request.has_beta(*facts.betas()["on-demand-compaction"]):
        paths += [block.path for block in request.blocks_of("compaction")]
    yield from (rejected(rule, path, unsupported="context_management") for path in paths)


def _changed(stored: JsonObject, fixed: JsonObject, outcome: Outcome) -> Iterator[Finding]:
    if changed := changed_fields(stored, fixed):
        path = max(changed, key=changed.__getitem__)
        variant = None if outcome == "rejected" else "unrecorded"
        if outcome == "rejected" and not changed[path]:
            outcome, variant = "uncertain", "spelling"
        params = {"fields": ", ".join(f"`{each}`" for each in changed), "variant": variant}
        # The addresses of MCP servers may hold credentials.
        change = None if path in ("mcp_servers", "fallbacks") else Change(path, stored[path], fixed[path])
        yield Finding("thread-field-changed", outcome, path, params, change)


def _continued_again(entry: LogEntry, link: ThreadLink, rival: LogEntry) -> Iterator[Finding]:
    recording = rival.envelope.recording
    if recording and dig(recording.response, "stop_reason"):
        yield rejected_if(not _why_not_stored(recording), "thread-already-continued", PREVIOUS)
    elif rival.thread and rival.messages[rival.thread.held :] != entry.messages[link.held :]:
        # The same messages again are a retry, which is right after a timeout or a broken stream.
        yield uncertain("thread-already-continued", PREVIOUS, variant="unrecorded")


def _not_found(entry: LogEntry, link: ThreadLink) -> Iterator[Finding]:
    """Only advice: a correct agent meets this too, and then creates the thread again."""
    own, earlier = entry.envelope.recording, link.before and link.before.envelope.recording
    if own and own.lost_its_thread:
        yield advice("thread-not-found", PREVIOUS)
    elif earlier and dig(earlier.response, "stop_reason") == "refusal":
        yield advice("thread-not-found", PREVIOUS, variant="refusal")
    elif earlier and not (own and own.was_answered):
        if why := _why_not_stored(earlier):
            yield advice("thread-not-found", PREVIOUS, variant=why)
        elif own and own.timestamp and earlier.timestamp and own.timestamp - earlier.timestamp > LIFETIME:
            minutes = (own.timestamp - earlier.timestamp) // timedelta(minutes=1)
            yield advice("thread-not-found", PREVIOUS, variant="expired", minutes=minutes)


def _why_not_stored(recording: Recording) -> str | None:
    reply = recording.response
    if any(dig(each, "type") == "fallback_message" for each in as_list(dig(reply, "usage", "iterations"))):
        return "fallback"
    return "cut-off" if reply and ends_in_a_cut_call(reply) else None


def ends_in_a_cut_call(reply: JsonObject) -> bool:
    last = as_list(reply.get("content"))[-1:]
    return reply.get("stop_reason") == "max_tokens" and any(dig(block, "type") == "tool_use" for block in last)


def _new_messages(entry: LogEntry, link: ThreadLink, request: Request) -> Iterator[Finding]:
    rule, new = "thread-messages-misplaced", request.messages[link.held :]
    earlier = link.before and link.before.envelope.recording
    stop = as_text(dig(earlier and earlier.response, "stop_reason"))
    if not new:
        if stop and stop != "pause_turn" and not request.get("resumption", "token"):
            yield uncertain(rule, "messages", variant="empty")
    elif stop == "pause_turn" and new[0].role == "user":
        yield rejected(rule, new[0].path, variant="paused")
    elif link.held and entry.messages[link.held].digest == entry.messages[link.held - 1].digest:
        yield rejected(rule, new[0].path)
    else:
        # Only the API signs a block, and it holds all that it has signed on this thread.
        replies = (each for each in new if each.role == "assistant" and (each is new[0] or each.types & SIGNED_TYPES))
        if reply := next(replies, None):
            yield uncertain(rule, reply.path, variant="resent")
