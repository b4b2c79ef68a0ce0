"""Replay a log one request at a time. Its conversations share the prompt cache and nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.cache.layout import LayoutBuilder
from tutorial.rules.cache.store import CacheStore, Earlier, Visit
from tutorial.rules.conversation import Conversation, Position
from tutorial.rules.conversations import Conversations
from tutorial.rules.envelope import open_envelope, split_betas
from tutorial.rules.families import FAMILIES
from tutorial.rules.family import FamilyRunner
from tutorial.rules.log import LogReader
from tutorial.rules.openings import Openings
from tutorial.rules.parser import Options, Parser
from tutorial.rules.prefix.checker import Checked, PrefixChecker
from tutorial.rules.prefix.outcome import dropped_blocks, findings_of
from tutorial.rules.prefix.records import Origin, Records, Sent
from tutorial.rules.prompt import Prompt
from tutorial.rules.report import OUTCOMES, Finding, RequestReport, verdict_of
from tutorial.rules.request import Request

_KEPT_TRIALS = 3  # for each reader. An older one is worked out again if a later request goes back to it


class Trial(NamedTuple):
    """A request checked against the conversation so far, with the workings that repairs need."""

    report: RequestReport
    request: Request
    prompt: Prompt
    thinking: Checked
    visit: Visit
    position: Position
    reader: "_Reader"


class _Reader:
    """The stages that keep their work on the last request they read. A new reader gives the same result."""

    def __init__(self, options: Options, records: Records) -> None:
        self.parser = Parser(options)
        self.families = FamilyRunner(FAMILIES)
        self.thinking = PrefixChecker(records)
        self.layouts = LayoutBuilder()
        self.latest: Position | None = None  # that was sent
        self.trials: dict[Position, Trial] = {}

    def keep(self, trial: Trial) -> None:
        self.trials.pop(trial.position, None)
        self.trials[trial.position] = trial
        if len(self.trials) > _KEPT_TRIALS:
            del self.trials[next(iter(self.trials))]


class _Outcome(NamedTuple):
    """What a request leaves for those that follow it. Each field is its own or, failing that, its predecessor's."""

    answered: Position | None = None  # the latest that was not rejected
    producer: Sent | None = None  # the latest of those whose reply could hold thinking


class Replay:
    """What the API would remember: cache entries, and the record behind each thinking block's signature."""

    def __init__(
        self,
        *,
        platform: str = "claude-api",
        model: str | None = None,
        betas: Iterable[str] | None = None,
        one_conversation: bool = False,
    ) -> None:
        if platform not in facts.platforms():
            raise ValueError(f"Unknown platform {platform!r}. Choose from: {', '.join(facts.platforms())}.")
        named = None if betas is None else split_betas(betas if isinstance(betas, str) else list(betas))
        self._options = Options(platform, model, named)
        self._log = LogReader(platform)
        self._openings = Openings()
        self._conversations = Conversations(self._openings, one_conversation=one_conversation)
        self._records: defaultdict[Conversation, Records] = defaultdict(Records)
        self._outcomes: dict[Position | None, _Outcome] = {}
        self._readers: dict[Position, _Reader] = {}
        self._cache = CacheStore()

    def place(self, requests: Iterable[object]) -> list[Position]:
        """Read requests and find each one's place. Give a log whole: an opening may prove common only later."""
        entries = [self._log.read(open_envelope(request)) for request in requests]
        for entry in entries:
            self._openings.count(entry)
        positions = []
        for entry in entries:
            positions.append(self._conversations.find(entry))
            self._conversations.add(positions[-1])
        return positions

    def send_all(self, requests: Iterable[object]) -> list[RequestReport]:
        return [self.commit(self.judge(position)) for position in self.place(requests)]

    def send(self, request: object) -> RequestReport:
        """Check a request and make it part of its conversation."""
        return self.send_all([request])[0]

    def send_until(self, requests: Iterable[object], index: int = -1) -> Trial:
        """Send the requests before the one at `index`. That one is only checked, so that it can be repaired."""
        positions = self.place(requests)
        if not positions:
            raise ValueError("There is no request.")
        for position in positions[:index]:
            self.commit(self.judge(position))
        return self.judge(positions[index])

    def try_out(self, request: object, *, instead_of: Trial | None = None) -> Trial:
        """Check a request without sending it: it writes no cache and produces no reply."""
        entry = self._log.read(open_envelope(request))
        if instead_of is None:
            return self.judge(self._conversations.find(entry))
        place = instead_of.position
        return self.judge(Position(entry, place.conversation, place.follows, linked=place.linked), instead_of.reader)

    def judge(self, position: Position, reader: _Reader | None = None) -> Trial:
        follows = position.follows
        outcome = self._outcomes.get(follows, _Outcome())
        earlier = None
        if follows and follows in self._readers:
            if reader is None and follows.conversation is position.conversation:
                reader = self._readers[follows]
            previous = reader.latest if reader and reader.latest and not _has_other_setup(reader.latest) else follows
            answered = self._trial_of(outcome.answered).visit if outcome.answered else None
            earlier = Earlier(self._trial_of(previous).visit, answered, _starts_afresh(position), position.is_aside)
        return self._trial(position, reader or self._new_reader(position), outcome.producer, earlier)

    def commit(self, trial: Trial) -> RequestReport:
        position = trial.position
        outcome = self._outcomes.get(position.follows, _Outcome())
        if trial.report.verdict != "rejected":
            self._cache.commit(trial.visit)
            produces = self._records[position.conversation].commit(trial.request, trial.thinking.sent)
            outcome = _Outcome(position, trial.thinking.sent if produces else outcome.producer)
        self._outcomes[position], self._readers[position] = outcome, trial.reader
        trial.reader.latest = position
        trial.reader.keep(trial)
        return trial.report

    def answered_before(self, trial: Trial) -> Trial | None:
        """The request that this one follows or, if that was rejected, the one before it that was not."""
        answered = self._outcomes.get(trial.position.follows, _Outcome()).answered
        return None if answered is None or _starts_afresh(trial.position) else self._trial_of(answered)

    def recall_thinking(self, trial: Trial, origins: Mapping[str, Origin]) -> None:
        """Say, by signature, where blocks of the latest trial came from. Later trials judge them by it."""
        trial.reader.thinking.recall(trial.prompt, origins)

    def recall_cache(self, keys: Iterable[int]) -> None:
        """Say which prefixes are cached already. `cache.digest` names them in a way that can be stored."""
        self._cache.recall(keys)

    def _trial(self, position: Position, reader: _Reader, producer: Sent | None, earlier: Earlier | None) -> Trial:
        request, prompt = reader.parser.parse(position.entry)
        thinking = reader.thinking.check(request, prompt, producer)
        layout = reader.layouts.build(request, prompt, dropped_blocks(request, thinking))
        cache = self._cache.look(request, reader.layouts, layout, earlier)
        findings = reader.families.run(request) + findings_of(request, thinking) + cache.findings
        if lookalike := self._conversations.lookalike(position):
            findings.append(Finding("may-continue-earlier-request", "advice", "messages", {"number": lookalike.number}))
        findings.sort(key=lambda finding: OUTCOMES.index(finding.outcome))
        name = position.conversation.name
        report = RequestReport(verdict_of(findings), findings, cache.report, cache.state, thinking.blocks, name)
        return Trial(report, request, prompt, thinking, cache.visit, position, reader)

    def _trial_of(self, position: Position) -> Trial:
        """The workings on a request that was sent."""
        reader = self._readers[position]
        trial = reader.trials.get(position) or self._trial(position, self._new_reader(position), None, None)
        reader.keep(trial)
        return trial

    def _new_reader(self, position: Position) -> _Reader:
        return _Reader(self._options, self._records[position.conversation])


def _starts_afresh(position: Position) -> bool:
    return not position.linked and not position.entry.last_reply


def _has_other_setup(position: Position) -> bool:
    """A side request under a prompt of its own, which would make the next one look changed."""
    before = position.before
    return before is not None and before.entry.setup.head.key != position.entry.setup.head.key and position.is_aside
