"""Replay a conversation one request at a time."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tutorial.rules.cache.store import CacheStore, Visit
from tutorial.rules.families import FAMILIES
from tutorial.rules.family import FamilyRunner
from tutorial.rules.parser import Parser
from tutorial.rules.prefix.checker import Checked, PrefixChecker
from tutorial.rules.prefix.outcome import dropped_blocks, findings_of
from tutorial.rules.prefix.records import Origin
from tutorial.rules.prompt import Prompt, PromptReader
from tutorial.rules.report import OUTCOMES, RequestReport, verdict_of
from tutorial.rules.request import Request


class Trial(NamedTuple):
    """A request checked against the conversation so far, with the workings that repairs need."""

    report: RequestReport
    request: Request
    prompt: Prompt
    thinking: Checked
    visit: Visit


class Replay:
    """What the API would remember: cache entries, and the record behind each thinking block's signature."""

    def __init__(self, *, platform: str = "claude-api", model: str | None = None, betas: Iterable[str] | None = None):
        self.answered: Trial | None = None  # the latest request that was not rejected
        self._parser = Parser(platform, model, betas)
        self._families = FamilyRunner(FAMILIES)
        self._prompts = PromptReader()
        self._thinking = PrefixChecker()
        self._cache = CacheStore()

    def send(self, request: object) -> RequestReport:
        """Check a request and make it part of the conversation."""
        return self.commit(self.try_out(request))

    def commit(self, trial: Trial) -> RequestReport:
        rejected = trial.report.verdict == "rejected"
        self._cache.commit(trial.visit, rejected=rejected)
        if not rejected:
            self._thinking.commit(trial.request, trial.thinking.sent)
            self.answered = trial
        return trial.report

    def recall_thinking(self, trial: Trial, origins: Mapping[str, Origin]) -> None:
        """Say, by signature, where blocks of the latest trial came from. Later trials judge them by it."""
        self._thinking.recall(trial.prompt, origins)

    def recall_cache(self, keys: Iterable[int]) -> None:
        """Say which prefixes are cached already. `cache.digest` names them in a way that can be stored."""
        self._cache.recall(keys)

    def try_out(self, given: object) -> Trial:
        """Check a request without sending it: it writes no cache and produces no reply."""
        request = self._parser.parse(given)
        prompt = self._prompts.read(request)
        thinking = self._thinking.check(request, prompt)
        cache = self._cache.look(request, prompt, dropped_blocks(request, thinking))
        findings = self._families.run(request) + findings_of(request, thinking) + cache.findings
        findings.sort(key=lambda finding: OUTCOMES.index(finding.outcome))
        report = RequestReport(verdict_of(findings), findings, cache.report, cache.state, thinking.blocks)
        return Trial(report, request, prompt, thinking, cache.visit)
