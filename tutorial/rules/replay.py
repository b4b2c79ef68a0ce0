"""Replay a log one request at a time. Its conversations share the prompt cache and nothing else."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

from tutorial.rules import facts
from tutorial.rules.cache.advice import CacheAdviser
from tutorial.rules.cache.layout import Layout, LayoutBuilder
from tutorial.rules.cache.store import CacheStore, CacheUse, Earlier
from tutorial.rules.conversation import Conversation, Position
from tutorial.rules.envelope import open_envelope, split_betas
from tutorial.rules.families import FAMILIES
from tutorial.rules.family import Checks, FamilyRunner
from tutorial.rules.grouping import Grouping
from tutorial.rules.ignoring import known_rules, without
from tutorial.rules.log import BATCH, LogEntry, LogReader
from tutorial.rules.openings import Openings
from tutorial.rules.parser import ParameterReader, Parsed, Parser
from tutorial.rules.prefix.checker import PrefixChecker, ThinkingResult
from tutorial.rules.prefix.outcome import dropped_blocks, findings_of
from tutorial.rules.prefix.records import AnsweredRequest, Origin, Records
from tutorial.rules.prompt import Prompt
from tutorial.rules.report import OUTCOMES, Finding, RequestReport, verdict_of
from tutorial.rules.request import Options, Request
from tutorial.rules.side_requests import set_side_requests_apart
from tutorial.rules.target import lacking_features
from tutorial.rules.window import window_findings

if TYPE_CHECKING:
    from tutorial.rules.recorded.evidence import Evidence
    from tutorial.rules.threads.store import Threads

Progress = Callable[[Sequence[Position]], Iterable[Position]]  # gives them back one by one, as `tqdm` does

_KEPT_REQUESTS = 3  # for each reader. An older one is worked out again if a later request goes back to it


class CheckedRequest(NamedTuple):
    """A request checked against the conversation so far, with the workings that repairs need."""

    report: RequestReport
    request: Request
    prompt: Prompt
    thinking: ThinkingResult
    cache_use: CacheUse
    position: Position
    reader: "_Reader"

    @property
    def report_as_sent(self) -> RequestReport:
        """`report` is on `request`, which for the continuation of a thread is the rebuilt one."""
        link = self.request.thread
        if link is None or not link.continues:
            return self.report
        from tutorial.rules.threads.paths import sent_report

        return sent_report(self.report, link, has_messages=len(self.request.messages) > link.held)


class _Reader:
    """The stages that keep their work on the last request they read. A new reader gives the same result."""

    def __init__(self, parser: Parser, families: FamilyRunner, records: Records, layouts: LayoutBuilder) -> None:
        self.parser = parser
        self.families = families
        self.thinking = PrefixChecker(records)
        self.layouts = layouts
        self.latest: Position | None = None  # that was sent
        self.recent: dict[Position, CheckedRequest] = {}

    def keep(self, checked: CheckedRequest) -> None:
        self.recent.pop(checked.position, None)
        self.recent[checked.position] = checked
        if len(self.recent) > _KEPT_REQUESTS:
            del self.recent[next(iter(self.recent))]


_CheckedAlone = tuple[Position, _Reader, Parsed, list[Finding]]  # with what the families found


class _Outcome(NamedTuple):
    """What a request leaves for those that follow it. Each field is its own or, failing that, its predecessor's."""

    answered: Position | None = None  # the latest that was not rejected
    producer: AnsweredRequest | None = None  # the latest of those whose reply could hold thinking


_NO_OUTCOME = _Outcome()


class Replay:
    """What the API would remember: cache entries, and the record behind each thinking block's signature."""

    def __init__(
        self,
        *,
        platform: str | None = None,
        model: str | None = None,
        betas: Iterable[str] | None = None,
        one_conversation: bool = False,
        ignore: Iterable[str] | None = None,
    ) -> None:
        if platform is not None and platform not in facts.platforms():
            raise ValueError(f"Unknown platform {platform!r}. Choose from: {', '.join(facts.platforms())}.")
        named = None if betas is None else tuple(split_betas(betas if isinstance(betas, str) else list(betas)))
        self._log = LogReader(Options(platform, model, named))
        self._options = Options(platform, model, named, self._log.aliases)
        self._parameters = ParameterReader(self._options)
        self._levels: dict[object, Layout] = {}
        self._checks = Checks(FAMILIES)
        self._openings = Openings()
        self._grouping = Grouping(self._openings, one_conversation=one_conversation)
        self._records: defaultdict[Conversation, Records] = defaultdict(Records)
        self._outcomes: dict[Position | None, _Outcome] = {}
        self._readers: dict[Position, _Reader] = {}
        self._cache = CacheStore()
        self._adviser = CacheAdviser()
        self.ignored = known_rules(ignore)
        self._evidence: Evidence | None = None  # from the first request that has a record
        self._one_conversation = one_conversation

    @cached_property
    def _threads(self) -> "Threads":
        from tutorial.rules.threads.store import Threads

        return Threads(self._log, self._options, one_conversation=self._one_conversation)

    def place(self, requests: Iterable[object]) -> list[Position]:
        """Read requests and find each one's place. Give a log whole: an opening may prove common only later."""
        entries: list[LogEntry] = []
        for is_on_a_thread, envelopes in groupby(map(open_envelope, requests), lambda each: "thread" in each.body):
            if is_on_a_thread:  # it is rebuilt from the ones before it
                entries += [self._threads.add(self._threads.read(envelope)) for envelope in envelopes]
            else:
                entries += self._log.read_all(envelopes)
        for entry in entries:
            self._openings.count(entry)
        positions = []
        for entry in entries:
            positions.append(self._grouping.find(entry))
            self._grouping.add(positions[-1])
        set_side_requests_apart(positions)
        return positions

    def send_all(self, requests: Iterable[object], progress: Progress = iter) -> list[RequestReport]:
        return self._send_placed(progress(self.place(requests)))

    def _send_placed(self, positions: Iterable[Position]) -> list[RequestReport]:
        reports: list[RequestReport] = []
        waiting = iter(positions)
        while batch := list(islice(waiting, BATCH)):
            for position in batch:
                self._readers[position] = self._reader_for(position)
            for alone in self._check_alone(batch, [self._readers[position] for position in batch]):
                reports.append(self.commit(self._judge(alone)))
        return reports

    def send(self, request: object) -> RequestReport:
        """Check a request and make it part of its conversation."""
        return self.send_all([request])[0]

    def send_until(self, requests: Iterable[object], index: int = -1) -> CheckedRequest:
        """Send the requests before the one at `index`. That one is only checked, so that it can be repaired."""
        positions = self.place(requests)
        if not positions:
            raise ValueError("There is no request.")
        self._send_placed(positions[:index])
        return self.judge(positions[index])

    def try_out(self, request: object, *, instead_of: CheckedRequest | None = None) -> CheckedRequest:
        """Check a request without sending it: it writes no cache and produces no reply."""
        envelope = open_envelope(request)
        entry = (self._threads if "thread" in envelope.body else self._log).read(envelope)
        if instead_of is None:
            return self.judge(self._grouping.find(entry))
        place = instead_of.position
        return self.judge(Position(entry, place.conversation, place.follows, linked=place.linked), instead_of.reader)

    def judge(self, position: Position, reader: _Reader | None = None) -> CheckedRequest:
        return self._judge(*self._check_alone([position], [reader or self._reader_for(position)]))

    def commit(self, checked: CheckedRequest) -> RequestReport:
        position = checked.position
        outcome = self._outcomes.get(position.follows, _NO_OUTCOME)
        report, link = checked.report, position.entry.thread
        if link and report.was_answered:
            self._threads.commit(position.entry)
        if report.was_answered and (link is None or link.is_whole):  # else its prefix is not known
            if advice := self._adviser.advise(report, checked.request, checked.cache_use, position, outcome.answered):
                report = report._replace(findings=[*report.findings, advice])
            self._cache.commit(checked.cache_use)
            outcome = _Outcome(position, self._note_producer(checked, outcome.producer))
            if self._evidence:
                self._evidence.commit(checked.report, position, checked.cache_use)
        self._outcomes[position], self._readers[position] = outcome, checked.reader
        checked.reader.latest = position
        checked.reader.keep(checked)
        if link:
            report = checked._replace(report=report).report_as_sent
        return without(self.ignored, report) if self.ignored else report

    def answered_before(self, checked: CheckedRequest) -> CheckedRequest | None:
        """The request that this one follows or, if that was rejected, the one before it that was not."""
        answered = self._outcomes.get(checked.position.follows, _NO_OUTCOME).answered
        return None if answered is None or _starts_afresh(checked.position) else self._checked_at(answered)

    def recall_thinking(self, checked: CheckedRequest, origins: Mapping[str, Origin]) -> None:
        """Say, by signature, where blocks of the latest request came from. Later checks judge them by it."""
        checked.reader.thinking.recall(checked.prompt, origins)

    def recall_cache(self, keys: Iterable[int]) -> None:
        """Say which prefixes are cached already. `cache.digest` names them in a way that can be stored."""
        self._cache.recall(keys)

    def recall_thread(self, calls: Iterable[object]) -> None:
        """Say which requests of a thread were answered, and with what. They are not checked again."""
        for envelope in map(open_envelope, calls):
            self._threads.commit(self._threads.add(self._threads.read(envelope)))

    def close(self) -> None:
        """Undo the references that run in circles, so that the memory is freed at once and not by the collector."""
        for position, reader in self._readers.items():
            reader.recent.clear()
            position.followers.clear()
            vars(position.conversation).clear()
        vars(self).clear()

    def _note_producer(self, checked: CheckedRequest, before: AnsweredRequest | None) -> AnsweredRequest | None:
        """Returns the request to which a block of unknown origin may now be put down."""
        position, sent = checked.position, checked.thinking.sent
        records, reply = self._records[position.conversation], position.entry.reply
        # A recorded reply without thinking settles nothing, since loggers leave thinking out.
        if reply and reply.signatures and checked.request.get("compaction") is None:
            records.commit_with_reply(sent, reply.at(len(position.entry.messages)).row)
            return None
        return sent if not position.is_side_request and records.commit(checked.request, sent) else before

    def _check_alone(self, positions: list[Position], readers: list[_Reader]) -> list[_CheckedAlone]:
        """What needs no verdict on an earlier request, and so can be done for many at a time."""
        parsed = [reader.parser.parse(position.entry) for position, reader in zip(positions, readers, strict=True)]
        jobs = [(reader.families, each.request, each.unchanged) for reader, each in zip(readers, parsed, strict=True)]
        return list(zip(positions, readers, parsed, self._checks.run(jobs), strict=True))

    def _judge(self, alone: _CheckedAlone) -> CheckedRequest:
        position, reader, _, _ = alone
        follows = position.follows
        outcome = self._outcomes.get(follows, _NO_OUTCOME)
        earlier = None
        if follows and follows in self._readers:
            previous = reader.latest if reader.latest and not reader.latest.is_detour else follows
            answered = self._checked_at(outcome.answered).cache_use if outcome.answered else None
            earlier = Earlier(
                self._checked_at(previous).cache_use, answered, _starts_afresh(position), position.is_aside
            )
        return self._check(alone, outcome.producer, earlier)

    def _check(self, alone: _CheckedAlone, producer: AnsweredRequest | None, earlier: Earlier | None) -> CheckedRequest:
        position, reader, (request, prompt, unchanged), own_findings = alone
        thinking = reader.thinking.check(request, prompt, unchanged, producer)
        layout = reader.layouts.build(request, prompt, unchanged, dropped_blocks(request, thinking))
        recording = position.entry.envelope.recording
        cache = self._cache.look(request, reader.layouts, layout, earlier, recording)
        findings = own_findings + findings_of(request, thinking) + cache.findings
        findings += window_findings(request, cache.report)
        if request.thread:
            findings, cache = self._threads.judge(position.entry, request, findings, cache)
        if findings and (lacking := lacking_features(request)):
            findings = [finding._replace(lacking=lacking) for finding in findings]
        if lookalike := self._grouping.lookalike(position):
            findings.append(Finding("may-continue-earlier-request", "advice", "messages", {"number": lookalike.number}))
        findings.sort(key=lambda finding: OUTCOMES.index(finding.outcome))
        place = position.conversation.name, position.is_detour
        report = RequestReport(verdict_of(findings), findings, cache.report, cache.state, thinking.blocks, *place)
        if recording and not self._evidence:
            from tutorial.rules.recorded.evidence import Evidence

            self._evidence = Evidence(self._options)
        if self._evidence:
            report = self._evidence.weigh(report, request, position, cache.cache_use)
        return CheckedRequest(report, request, prompt, thinking, cache.cache_use, position, reader)

    def _checked_at(self, position: Position) -> CheckedRequest:
        """The workings on a request that was sent."""
        reader = self._readers[position]
        if not (checked := reader.recent.get(position)):
            (alone,) = self._check_alone([position], [self._new_reader(position)])
            checked = self._check(alone, None, None)
        reader.keep(checked)
        return checked

    def _reader_for(self, position: Position) -> _Reader:
        follows = position.follows
        if follows and follows in self._readers and follows.conversation is position.conversation:
            return self._readers[follows]
        return self._new_reader(position)

    def _new_reader(self, position: Position) -> _Reader:
        is_partial = position.entry.thread and not position.entry.thread.is_whole  # then no block can be judged
        records = Records() if is_partial else self._records[position.conversation]
        return _Reader(Parser(self._parameters), FamilyRunner(self._checks), records, LayoutBuilder(self._levels))


def _starts_afresh(position: Position) -> bool:
    return not position.linked and not position.entry.last_reply
