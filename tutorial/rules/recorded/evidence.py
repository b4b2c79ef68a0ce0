"""Hold each request's report against what its log recorded. Where they differ, the record wins."""

from tutorial.rules import facts
from tutorial.rules.aliases import alias_in
from tutorial.rules.cache.store import CacheUse
from tutorial.rules.conversation import Position
from tutorial.rules.envelope import Envelope
from tutorial.rules.recorded.agreement import Recorded
from tutorial.rules.recorded.replies import Replies
from tutorial.rules.recorded.status import as_answered, as_refused, error_of
from tutorial.rules.recorded.usage import KnownSizes, with_usage
from tutorial.rules.recording import Recording, is_out_of_credit
from tutorial.rules.report import OUTCOMES, RequestReport
from tutorial.rules.request import Options, Request
from tutorial.rules.values import dig


class Evidence:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._replies = Replies()
        self._sizes: dict[int | None, int] = {}  # of cache entries, in recorded tokens

    def weigh(self, report: RequestReport, request: Request, position: Position, cache_use: CacheUse) -> RequestReport:
        report = report._replace(findings=report.findings + self._replies.changes(position))
        if recording := self._answer_to(position.entry.envelope):
            report = self._settled(report, request, recording, cache_use)
        return report._replace(findings=sorted(report.findings, key=lambda each: OUTCOMES.index(each.outcome)))

    def commit(self, report: RequestReport, position: Position, cache_use: CacheUse) -> None:
        """Of a request that was answered."""
        entry, recording = position.entry, position.entry.envelope.recording
        # A reply that is spread over several responses comes back as one turn, which none of them matches.
        is_part = len(entry.messages) == entry.last_reply.stop > 0
        if recording and entry.reply and not is_part and dig(recording.response, "stop_reason") != "pause_turn":
            self._replies.add(position, entry.reply)
        usage = recording.usage if recording and report.cache.is_recorded else None
        if usage and usage.is_one_pass and cache_use.entries:
            self._sizes[cache_use.entries[-1].key] = usage.read_tokens + usage.written_tokens

    def _answer_to(self, envelope: Envelope) -> Recording | None:
        """A record says nothing of the same request with another model, platform or beta."""
        recording, options, betas = envelope.recording, self._options, envelope.betas
        is_as_sent = (
            (options.model in (None, envelope.body.get("model", options.model)) or self._names_its_alias(envelope))
            and options.platform_for(envelope) == (envelope.platform or options.platform_for(envelope))
            and (betas is None or set(options.betas or ()) <= set(betas))
        )
        return recording if recording and is_as_sent and not recording.is_edited else None

    def _names_its_alias(self, envelope: Envelope) -> bool:
        """Whether the model that the caller gave may be the one behind the request's own name."""
        alias, given = alias_in(envelope, self._options.platform_for(envelope)), facts.find_model(self._options.model)
        return alias is not None and self._options.aliases.get(alias, given) is given

    def _settled(
        self, predicted: RequestReport, request: Request, recording: Recording, cache_use: CacheUse
    ) -> RequestReport:
        report, verdict_agrees, cache_agrees, error = predicted, None, None, error_of(recording)
        if recording.was_answered or recording.was_refused:
            report = (as_answered if recording.was_answered else as_refused)(report, recording)
            is_undecided = predicted.verdict == "uncertain" or is_out_of_credit(error)
            verdict_agrees = None if is_undecided else predicted.verdict == report.verdict
        if (usage := recording.usage) and (lookup := cache_use.lookup):
            sizes = KnownSizes(self._sizes.get(lookup.hit), self._sizes.get(lookup.missed))
            report, cache_agrees = with_usage(report, request, usage, sizes)
        status = recording.status or (200 if recording.was_answered else None)
        recorded = Recorded(
            predicted.verdict,
            predicted.cache_state,
            predicted.cache,
            recording.timestamp,
            status,
            error,
            recording.was_refused,
            verdict_agrees,
            cache_agrees,
        )
        return report._replace(recorded=recorded)
