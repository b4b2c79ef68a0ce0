"""What the log recorded, beside what was predicted, for the timeline."""

from dataclasses import dataclass

from tutorial.builder.workbench import Workbench
from tutorial.formats.agreement import Pair, agreement_lines, lifetime_note, pairs_of
from tutorial.formats.phrases import say
from tutorial.rules import Report
from tutorial.rules.recording import EDITED
from tutorial.site.language import language


@dataclass(frozen=True, slots=True)
class RecordPanel:
    headings: tuple[str, str]
    pairs: list[Pair]  # of the selected request
    is_edited: bool  # it had a record, which no longer holds
    notes: list[str]  # on all the requests of the timeline


def record_panel(bench: Workbench, shown: Report) -> RecordPanel:
    lang, report = language(), bench.report
    return RecordPanel(
        (say("predicted-label", lang), say("recorded-label", lang)),
        pairs_of(report.requests[bench.selected], lang),
        bench.draft.requests[bench.selected].get(EDITED) is True,
        record_notes(shown),
    )


def record_notes(report: Report) -> list[str]:
    lang = language()
    return [*agreement_lines(report, lang), *filter(None, [lifetime_note(report.totals, lang)])]
