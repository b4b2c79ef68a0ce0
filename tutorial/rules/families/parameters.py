"""The remaining top-level parameters, the beta header itself, and the size of the request."""

import re
from collections.abc import Iterator

from tutorial.rules import facts
from tutorial.rules.facts.tables import table
from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request
from tutorial.rules.target import (
    FEATURE_FIELDS,
    forces_a_call,
    needs_beta,
    platform_of,
    rejected,
    rejected_if,
    uncertain,
)
from tutorial.rules.values import as_list, as_text, json_size

_LONGEST_STOPS = 2500
_LISTED_FALLBACKS_ONLY = "server-side-fallback-2026-06-01"
_FEATURES = {**FEATURE_FIELDS, "thread": "threads"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_EMAIL = re.compile(r"[^@\s]@[\w-]+\.[a-zA-Z]{2}")


def _parameters(request: Parameters) -> Iterator[Finding]:
    yield from _betas(request)
    yield from _version(request)
    yield from _values(request)
    yield from _output_limit(request)
    model = request.model
    if model and request.get("inference_geo") is not None and "inference-geo" not in model.takes:
        yield rejected("parameter-unsupported", "inference_geo", target=model.name, model=request.model_id)


def _betas(request: Parameters) -> Iterator[Finding]:
    if request.get("output_format") is not None:
        yield from needs_beta(request, "output-format", "beta-missing", "output_format", variant="output_format")
    platform = platform_of(request)
    # No header brings a feature that the platform lacks.
    absent = [path for path, feature in _FEATURES.items() if feature in platform.lacks]
    if request.get("fallbacks") == "default" and _LISTED_FALLBACKS_ONLY in request.betas and "fallbacks" not in absent:
        yield from needs_beta(request, "default-fallbacks", "beta-missing", "fallbacks")
    for path, start in table("betas")["likely"].items():
        if (
            request.betas_known
            and path not in absent
            and request.get(*path.split("."))
            and not any(b.startswith(start) for b in request.betas)
        ):
            newest = max(beta for beta in facts.familiar_betas() if beta.startswith(start))
            yield uncertain("beta-missing", path, beta=newest)
    for beta in sorted(request.betas - facts.familiar_betas()):
        yield uncertain("unknown-beta", "anthropic-beta", beta=beta[:80], checked=facts.checked())
    if "inline-tools" in platform.lacks:
        for beta in request.betas.intersection(facts.betas()["inline-tools"]):
            yield uncertain("unknown-beta", "anthropic-beta", beta=beta, variant="platform", platform=platform.name)


def _version(request: Parameters) -> Iterator[Finding]:
    version = request.version
    if version is not None and version not in facts.VERSIONS and request.platform == "claude-api":
        may_be_newer = _DATE.fullmatch(version) and version > facts.checked().isoformat()
        params = {"version": version[:80], "checked": facts.checked(), "known": ", ".join(facts.VERSIONS)}
        yield rejected_if(not may_be_newer, "unknown-api-version", "anthropic-version", **params)


def _output_limit(request: Parameters) -> Iterator[Finding]:
    model, most = request.model, request.get("max_tokens")
    if model is None or type(most) is not int or most <= model.max_output_tokens:
        return
    params = {"variant": "output", "value": most, "limit": model.max_output_tokens, "model": request.model_id}
    if most <= (model.long_output_tokens or 0):
        yield from needs_beta(request, "long-output", "out-of-range", "max_tokens", **params)
    else:  # batches have a beta for longer output
        may_allow = any(b.startswith("output-") for b in request.betas) or (request.batched and not request.betas_known)
        yield rejected_if(not may_allow, "out-of-range", "max_tokens", **params)


def _warm_up(request: Parameters) -> Iterator[Finding]:
    """`max_tokens: 0` only writes the cache, so nothing may ask for a reply."""
    if request.get("stream") is True:
        yield rejected("value-refused", "stream", variant="stream")
    if request.batched:
        yield rejected("value-refused", "max_tokens", variant="warm-up-batch")
    format_path, output_format = request.output_format
    asking = {
        "thinking": request.get("thinking", "type") == "enabled",
        format_path: output_format,
        "tool_choice": forces_a_call(request),
    }
    yield from (rejected("value-refused", path, variant="warm-up") for path, asks in asking.items() if asks)


def _values(request: Parameters) -> Iterator[Finding]:
    if request.get("max_tokens") == 0:
        yield from _warm_up(request)
    sequences = as_list(request.get("stop_sequences"))
    if sum(len(as_text(sequence)) for sequence in sequences) > _LONGEST_STOPS:
        yield rejected("value-refused", "stop_sequences", variant="long-stops")
    for index, sequence in enumerate(sequences):
        if type(sequence) is str and not sequence.strip():
            yield rejected("value-refused", f"stop_sequences.{index}", variant="blank-stop" if sequence else None)
    if _EMAIL.search(as_text(request.get("metadata", "user_id"))[:512]):
        yield rejected("value-refused", "metadata.user_id", variant="email")


def _request(request: Request) -> Iterator[Finding]:
    platform = platform_of(request)
    limit = platform.max_request_mb
    if request.size < limit * 900_000:  # only an estimate, so measure whatever comes close
        return
    size = json_size(request.body)
    if size > limit * 10**6:  # the sources do not say which megabyte they mean
        params = {"size": round(size / 10**6, 1), "limit": limit, "platform": platform.name}
        yield rejected_if(size > limit * 2**20, "request-too-large", "messages", **params)


FAMILY = Family(parameters=_parameters, request=_request)
