"""Leave rules out of a report. What the API would do is replayed as before, and what it did stays on record."""

from collections.abc import Iterable

from tutorial.rules.report import RequestReport, verdict_of


class UnknownRuleError(ValueError):
    def __init__(self, given: object) -> None:
        super().__init__(given)
        self.given = given

    def __str__(self) -> str:
        return self.message()

    def message(self, lang: str = "en") -> str:
        from difflib import get_close_matches

        from tutorial.rules.catalogue import WORDS, rule_ids
        from tutorial.rules.secrets import mask

        say, given = WORDS.say, mask(str(self.given))[:80]
        close = get_close_matches(given, rule_ids(), n=1)
        return say("misspelt-rule" if close else "unknown-rule", lang, given=given, close="".join(close))


def known_rules(given: Iterable[str] | None) -> frozenset[str]:
    """A misspelt id is refused, since it would ignore nothing and say nothing."""
    if not given:
        return frozenset()
    from tutorial.rules.catalogue import rule_ids

    names = [given] if isinstance(given, str) else list(given)
    for name in names:
        if name not in rule_ids():
            raise UnknownRuleError(name)
    return frozenset(names)


def without(rules: frozenset[str], report: RequestReport) -> RequestReport:
    ignored = tuple(finding for finding in report.findings if finding.rule in rules)
    if not ignored:
        return report
    findings = [finding for finding in report.findings if finding.rule not in rules]
    verdict = report.verdict if report.has_recorded_verdict else verdict_of(findings)
    return report._replace(verdict=verdict, findings=findings, ignored=ignored)
