"""Hold a log's threads as the API would, and rebuild each continuation from what was recorded."""

import json
from collections import defaultdict

from tutorial.rules.cache.store import CacheResult
from tutorial.rules.envelope import Envelope
from tutorial.rules.log import LogEntry, LogReader
from tutorial.rules.paths import is_under, message_index
from tutorial.rules.report import CacheReport, Finding
from tutorial.rules.request import Options, Request
from tutorial.rules.threads import checks
from tutorial.rules.threads.fixed import fixed_fields
from tutorial.rules.threads.link import (
    CREATE_ONLY,
    REBUILT_FIELDS,
    ThreadLink,
    continued_id,
    is_continuation,
    uses_a_thread,
)
from tutorial.rules.threads.paths import is_held
from tutorial.rules.values import JsonObject, as_text, dig, plain

# The API wrote the reply, so only the rules that the new messages break can have their place in it.
_BLAMED_ON_THE_REPLY = ("tool-call-unanswered", "server-call-unanswered")


class Threads:
    def __init__(self, log: LogReader, options: Options, *, one_conversation: bool) -> None:
        self._log, self._options, self._one_conversation = log, options, one_conversation
        self._by_reply: dict[str, LogEntry] = {}
        self._continued_by: dict[str, LogEntry] = {}
        # By conversation id, the settings of the threads whose replies were not recorded, the latest last.
        self._unrecorded: defaultdict[str | None, dict[str, JsonObject]] = defaultdict(dict)

    def read(self, envelope: Envelope) -> LogEntry:
        """A request that has `thread`. Nothing changes until it is added."""
        sent = {name: plain(envelope.body[name]) for name in REBUILT_FIELDS if name in envelope.body}
        if not uses_a_thread(sent):
            return self._log.read(envelope)
        fixed = fixed_fields(envelope, self._options)
        link = ThreadLink(sent, fixed, fixed)
        entry = self._rebuild(envelope, link) if is_continuation(sent) else self._log.read(envelope)
        entry.thread = link
        return entry

    def add(self, entry: LogEntry) -> LogEntry:
        """Let later requests continue from its reply."""
        link, recording = entry.thread, entry.envelope.recording
        if link and (reply_id := as_text(dig(recording and recording.response, "id"))):
            self._by_reply.setdefault(reply_id, entry)
        elif link and not link.unmatched:
            known, key = self._unrecorded[entry.envelope.conversation_id], _key(link.stored)
            known.pop(key, None)
            known[key] = link.stored
        return entry

    def commit(self, entry: LogEntry) -> None:
        """Note a request that was answered, as far as the log says: the reply that it names is now used up."""
        link, recording = entry.thread, entry.envelope.recording
        if link and link.previous_id and (recording is None or recording.status is None or recording.was_answered):
            self._continued_by[link.previous_id] = entry

    def judge(
        self, entry: LogEntry, request: Request, found: list[Finding], cache: CacheResult
    ) -> tuple[list[Finding], CacheResult]:
        """Of what was `found` in the rebuilt request, keep what is new and known. Add the thread's own rules."""
        link = entry.thread
        assert link
        if not link.is_whole:
            found = [each for each in found if each not in cache.findings]
            # Its own tokens are few beside the conversation's, and their price would pass for that of the request.
            unknown = CacheReport(cost=cache.report.cost and 0.0, unestimated=("thread",))
            cache = cache._replace(report=unknown, state="uncertain")
        elif request.get("cache_control") is None and _has_no_breakpoint_of_its_own(cache.report, link):
            cache = cache._replace(state="uncertain")
        link.found = {(each.rule, each.path) for each in found}
        rival = self._continued_by.get(link.previous_id)
        is_named = self._one_conversation or entry.envelope.conversation_id is not None
        own = checks.findings(entry, link, request, None if rival is entry else rival, is_named=is_named)
        return own + [each for each in found if _is_new(each, link)], cache

    def _rebuild(self, envelope: Envelope, link: ThreadLink) -> LogEntry:
        link.continues, link.is_whole = True, False
        link.previous_id = continued_id(link.sent)
        link.before = before = self._by_reply.get(link.previous_id)
        body = {name: value for name, value in envelope.body.items() if name not in CREATE_ONLY}
        if before is None or before.thread is None or before.envelope.recording is None:
            known = self._unrecorded.get(envelope.conversation_id)
            if known and _key(link.fixed) not in known:
                link.unmatched = next(reversed(known.values()))
            return self._log.read(envelope._replace(body=body))
        link.stored = before.thread.stored
        body |= {name: before.envelope.body[name] for name in CREATE_ONLY if name in before.envelope.body}
        reply = before.envelope.recording.content
        if reply and isinstance(body.get("messages"), list | tuple):
            body["messages"] = [{"role": "assistant", "content": reply}, *body["messages"]]
            link.held, link.is_whole = 1, before.thread.is_whole
        if link.is_whole:
            # Without the id, which is new each time, the requests of a thread share one setup and its results.
            body["thread"] = link.sent["thread"] | {"type": "create"}
            del body["thread"]["previous_message_id"]
        entry = self._log.read(envelope._replace(body=body))
        if link.is_whole:
            link.held += len(before.messages)
            return entry.after(before)
        return entry


def _key(fixed: JsonObject) -> str:
    return json.dumps(fixed, sort_keys=True)


def _is_new(finding: Finding, link: ThreadLink) -> bool:
    """What the API holds was reported on the request that sent it."""
    if not is_held(finding.path, link) or finding.outcome in ("cache-lost", "thinking-lost"):
        return True
    if is_under(finding.path, f"messages.{link.held - 1}"):
        return finding.rule in _BLAMED_ON_THE_REPLY
    earlier = link.before.thread.found if link.before and link.before.thread else None
    return finding.outcome == "rejected" if earlier is None else (finding.rule, finding.path) not in earlier


def _has_no_breakpoint_of_its_own(cache: CacheReport, link: ThreadLink) -> bool:
    """Of what it then reads of the earlier messages, the vendor says only that it might."""
    reads_messages = message_index(cache.read_through) is not None
    return reads_messages and all(is_held(path, link) for path in cache.breakpoints)
