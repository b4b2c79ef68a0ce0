"""Replay a conversation one request at a time."""

from collections.abc import Iterable

from tutorial.rules.families import FAMILIES
from tutorial.rules.family import FamilyRunner
from tutorial.rules.parser import Parser
from tutorial.rules.report import OUTCOMES, CacheReport, RequestReport, verdict_of


class Replay:
    def __init__(self, *, platform: str = "claude-api", model: str | None = None, betas: Iterable[str] | None = None):
        self._parser = Parser(platform, model, betas)
        self._families = FamilyRunner(FAMILIES)

    def send(self, given: object) -> RequestReport:
        findings = self._families.run(self._parser.parse(given))
        findings.sort(key=lambda finding: OUTCOMES.index(finding.outcome))
        return RequestReport(verdict_of(findings), findings, CacheReport(), "off", [])
