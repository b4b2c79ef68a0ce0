"""One request's report in brief, for a log that is still being written."""

from collections.abc import Iterator

from tutorial.formats.phrases import say
from tutorial.formats.terminal import printable
from tutorial.formats.verdicts import mark_of, verdicts_of
from tutorial.rules import RequestReport


def arrival_lines(number: int, report: RequestReport, lang: str, told: set[object]) -> Iterator[str]:
    """Its verdicts, then each fault that its conversation has not shown before. `told` remembers those."""
    request, *others = verdicts_of(report, lang)
    place = f"{say('request', lang, numbers=number)}, {say('conversation', lang, name=report.shown_conversation)}"
    verdicts = [request.mark.word, *(f"{each.label.lower()}: {each.mark.word}" for each in others)]
    yield printable(f"{place}: {'; '.join(verdicts)}")
    for finding in report.findings:
        fault = report.conversation, finding.rule, finding.path
        if finding.outcome != "advice" and fault not in told:
            told.add(fault)
            outcome = mark_of(finding.outcome, lang).word
            yield printable(f"  {finding.shown_path}: {outcome} [{finding.rule}] {finding.problem(lang)}")
