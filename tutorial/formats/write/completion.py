"""A request as a program must send it. What the draft leaves open is filled in so that its faults stay the same."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from tutorial.formats.envelope import BETA, VERSION, Request
from tutorial.formats.platforms import SDK_VERSION, Endpoint
from tutorial.formats.write.masking import Masker
from tutorial.rules import Finding, RequestReport, check, facts

MAX_TOKENS = 1024


class Fault(NamedTuple):
    rule: str
    outcome: str
    path: str


class Completed(NamedTuple):
    headers: dict[str, str]  # always with the API version
    body: dict[str, Any]
    added: dict[str, object]  # the headers and fields that were filled in
    faults: set[Fault]

    def versioned_body(self, target: Endpoint) -> dict[str, Any]:
        """With the API version, if this endpoint takes it there. The body's own yields only to a given header."""
        field = target.version_field(self.headers[VERSION])
        return field | self.body | ({} if VERSION in self.added else field)


def faults_of(result: RequestReport) -> set[Fault]:
    return {Fault(each.rule, each.outcome, each.path) for each in result.findings if each.outcome != "advice"}


def checked_alone(headers: dict[str, str] | None, body: Any, platform: str) -> RequestReport:
    return check([{"headers": headers, "body": body}], platform=platform).requests[0]


def complete(request: Request, platform: str) -> Completed:
    """The first way to fill it in that keeps its faults or, if none does, the most usual one."""
    headers, body = Masker().split(request)
    given = checked_alone(headers, body, platform)
    ways = _ways(headers, body if isinstance(body, dict) else {"messages": body}, platform, given)
    usual, wanted = next(ways), faults_of(given)
    return usual if usual.faults == wanted else next((way for way in ways if way.faults == wanted), usual)


def _ways(
    headers: dict[str, str] | None, body: dict[str, Any], platform: str, given: RequestReport
) -> Iterator[Completed]:
    # A field whose absence is itself a fault stays absent.
    open_fields = {"model", "max_tokens"} - body.keys() - {fault.path for fault in faults_of(given)}
    model_ids = dict.fromkeys([facts.DEFAULT_MODEL, *facts.models()] if "model" in open_fields else [""])
    versions = [{}] if VERSION in (headers or {}) else [{VERSION: SDK_VERSION}, {VERSION: facts.VERSIONS[0]}]
    for model_id, version in product(model_ids, versions):
        values = {"model": facts.platforms()[platform].spell(model_id), "max_tokens": MAX_TOKENS}
        fields = {name: value for name, value in values.items() if name in open_fields}
        added, whole = dict(version), fields | body
        result = checked_alone((headers or {}) | added, whole, platform)
        if headers is None and (betas := _betas_for(result, unless=faults_of(given))):
            added[BETA] = ",".join(betas)
            result = checked_alone(added, whole, platform)
        yield Completed((headers or {}) | added, whole, added | fields, faults_of(result))


def _betas_for(result: RequestReport, unless: Iterable[Fault]) -> list[str]:
    """Those whose absence shows only now that the headers are known."""
    new = faults_of(result).difference(unless)
    betas = (_beta_for(each) for each in result.findings if (each.rule, each.outcome, each.path) in new)
    return list(dict.fromkeys(filter(None, betas)))


def _beta_for(finding: Finding) -> str:
    if finding.rule == "budget-exceeds-max-tokens":  # which blames the budget, though a beta allows it
        return facts.betas()["interleaved-thinking"][0]
    return str(finding.params.get("beta", ""))
