"""Replay a conversation one request at a time."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.cache.layout import LayoutBuilder
from tutorial.rules.cache.store import CacheStore, Visit
from tutorial.rules.envelope import Envelope, open_envelope, split_betas
from tutorial.rules.families import FAMILIES
from tutorial.rules.family import FamilyRunner
from tutorial.rules.parser import Options, Parser
from tutorial.rules.prefix.checker import Checked, PrefixChecker
from tutorial.rules.prefix.outcome import dropped_blocks, findings_of
from tutorial.rules.prefix.records import Origin, Records, Sent
from tutorial.rules.prompt import Prompt, PromptReader
from tutorial.rules.report import OUTCOMES, RequestReport, verdict_of
from tutorial.rules.request import Message, Request
from tutorial.rules.sameness import Recent
from tutorial.rules.threads import Earlier, Outline, Threads

_MOST_READERS = 8


class Trial(NamedTuple):
    """A request checked against the conversation so far, with the workings that repairs need."""

    report: RequestReport
    request: Request
    prompt: Prompt
    thinking: Checked
    visit: Visit
    outline: Outline


class _Thread(NamedTuple):
    """Where one conversation stands."""

    answered: Trial  # its latest request that was not rejected
    producer: Sent | None  # the latest of those whose reply could hold thinking


class _Reader:
    """The stages that keep their work on the last request they read. Any reader gives the same result."""

    def __init__(self, parser: Parser, records: Records) -> None:
        self.parser = parser
        self.families = FamilyRunner(FAMILIES)
        self.prompts = PromptReader()
        self.thinking = PrefixChecker(records)
        self.layouts = LayoutBuilder()


class Replay:
    """What the API would remember: cache entries, and the record behind each thinking block's signature."""

    def __init__(
        self,
        *,
        platform: str = "claude-api",
        model: str | None = None,
        betas: Iterable[str] | None = None,
        one_conversation: bool = False,
    ):
        if platform not in facts.platforms():
            raise ValueError(f"Unknown platform {platform!r}. Choose from: {', '.join(facts.platforms())}.")
        named = None if betas is None else split_betas(betas if isinstance(betas, str) else list(betas))
        self._one_conversation = one_conversation
        self._options = Options(platform, model, named)
        self._parsed: Recent[Message] = Recent()
        self._readers: list[_Reader] = []  # the last used comes first
        self._threads: Threads[_Thread] = Threads()
        self._records = Records()
        self._cache = CacheStore()

    def send(self, request: object) -> RequestReport:
        """Check a request and make it part of the conversation."""
        return self.commit(self.try_out(request))

    def commit(self, trial: Trial) -> RequestReport:
        rejected = trial.report.verdict == "rejected"
        self._cache.commit(trial.visit, rejected=rejected)
        if not rejected:
            earlier = self._threads.find(trial.outline)
            continued = earlier.held if earlier and earlier.certain else None
            produces = self._records.commit(trial.request, trial.thinking.sent)
            producer = trial.thinking.sent if produces else continued.producer if continued else None
            self._threads.keep(trial.outline, _Thread(trial, producer), instead_of=continued)
        return trial.report

    def answered_before(self, trial: Trial) -> Trial | None:
        """The latest request of the same conversation that was not rejected."""
        earlier = self._threads.find(trial.outline)
        return None if earlier is None or _starts_afresh(trial.request, earlier) else earlier.held.answered

    def recall_thinking(self, trial: Trial, origins: Mapping[str, Origin]) -> None:
        """Say, by signature, where blocks of the latest trial came from. Later trials judge them by it."""
        self._readers[0].thinking.recall(trial.prompt, origins)

    def recall_cache(self, keys: Iterable[int]) -> None:
        """Say which prefixes are cached already. `cache.digest` names them in a way that can be stored."""
        self._cache.recall(keys)

    def try_out(self, given: object) -> Trial:
        """Check a request without sending it: it writes no cache and produces no reply."""
        envelope = open_envelope(given)
        reader = self._reader_for(envelope)
        request = reader.parser.parse(envelope)
        prompt = reader.prompts.read(request)
        outline = Outline(prompt)
        earlier = self._threads.find(outline)
        producer = Earlier(earlier.held.producer, earlier.certain) if earlier and earlier.held.producer else None
        thinking = reader.thinking.check(request, prompt, producer)
        visit = Earlier(earlier.held.answered.visit, not _starts_afresh(request, earlier)) if earlier else None
        layout = reader.layouts.build(request, prompt, dropped_blocks(request, thinking))
        cache = self._cache.look(request, reader.layouts, layout, visit)
        findings = reader.families.run(request) + findings_of(request, thinking) + cache.findings
        findings.sort(key=lambda finding: OUTCOMES.index(finding.outcome))
        report = RequestReport(verdict_of(findings), findings, cache.report, cache.state, thinking.blocks)
        return Trial(report, request, prompt, thinking, cache.visit, outline)

    def _reader_for(self, envelope: Envelope) -> _Reader:
        """Conversations that take turns in a log each keep a reader, so that only their new messages are read."""
        reader = next((each for each in self._readers if each.parser.has_work_for(envelope)), None)
        if reader is None:
            is_full = len(self._readers) == _MOST_READERS
            reader = self._readers[-1] if is_full else _Reader(Parser(self._options, self._parsed), self._records)
        self._readers = [reader, *(each for each in self._readers if each is not reader)]
        return reader


def _starts_afresh(request: Request, earlier: Earlier[_Thread]) -> bool:
    return not earlier.certain and all(turn.role != "assistant" for turn in request.turns)
