"""Repair fields of blocks and tools that have one right value: labels, ids, and what a serialiser lost or added."""

import re
from collections.abc import Iterator

from tutorial.rules.blocks import CALL_TYPES
from tutorial.rules.envelope import open_body
from tutorial.rules.images import read_image
from tutorial.rules.paths import MISSING, value_at
from tutorial.rules.pdfs import decode, read_pdf
from tutorial.rules.repair.proposal import Case, Proposal, unmarked
from tutorial.rules.repair.results import Note
from tutorial.rules.repair.texts import parsed_input
from tutorial.rules.report import Finding
from tutorial.rules.schemas.draft import subschemas
from tutorial.rules.values import LONE_SURROGATE, Json, as_object, as_text, dig


def _certain(case: Case, *variants: str | None) -> list[Finding]:
    return [each for each in case.findings if each.outcome == "rejected" and each.params.get("variant") in variants]


def _noted(proposal: Proposal, note: str, paths: list[str]) -> Iterator[Proposal]:
    if paths:
        yield proposal.note(note, path=paths[0], count=len(paths))


def _set(case: Case, note: str, values: dict[str, Json]) -> Iterator[Proposal]:
    """A path is left alone if a dot in one of the user's own keys makes it point at nothing."""
    proposal = Proposal(case.request)
    return _noted(proposal, note, [path for path, value in values.items() if proposal.put(path, value)])


def relabel_images(case: Case) -> Iterator[Proposal | Note]:
    return _set(case, "media-type-set", {each.path: each.params["actual"] for each in _certain(case, None)})


def relabel_unlisted(case: Case) -> Iterator[Proposal | Note]:
    """A label that the API does not know, such as `image/jpg`, on bytes that it takes."""
    values: dict[str, Json] = {}
    for finding in _certain(case, "image", "document"):
        data = as_text(dig(value_at(case.request.body, finding.path.removesuffix(".media_type")), "data"))
        if finding.params["variant"] == "document":
            actual = "application/pdf" if read_pdf(decode(data) or b"").state == "sound" else None
        else:
            actual = image.media_type if (image := read_image(data)) else None
        if f"`{actual}`" in str(finding.params["listed"]):
            values[finding.path] = actual
    return _set(case, "media-type-set", values)


def strip_data_prefix(case: Case) -> Iterator[Proposal | Note]:
    urls = {each.path: value_at(case.request.body, each.path) for each in _certain(case, "prefixed")}
    values = {path: url.partition(",")[2] for path, url in urls.items() if "," in url}
    for path, data in list(values.items()):
        if image := read_image(data):
            values[f"{path.removesuffix('.data')}.media_type"] = image.media_type
    return _set(case, "prefix-removed", values)


def add_thinking_text(case: Case) -> Iterator[Proposal | Note]:
    """A serialiser that skips empty strings loses this field, or writes null. The signature holds the reasoning."""
    paths = [each.path for each in case.findings if str(each.params["api_path"]).endswith(".thinking.thinking")]
    lost = [path for path in paths if value_at(case.request.body, path) in (MISSING, None)]
    return _set(case, "thinking-text-added", dict.fromkeys(lost, ""))


def parse_inputs(case: Case) -> Iterator[Proposal | Note]:
    paths = [each.path for each in case.findings if str(each.params["api_path"]).endswith("tool_use.input")]
    inputs = {path: parsed_input(value_at(case.request.body, path)) for path in paths}
    return _set(case, "input-parsed", {path: value for path, value in inputs.items() if type(value) is dict})


def remove_nulls(case: Case) -> Iterator[Proposal | Note]:
    proposal = Proposal(case.request)
    paths = [each.path for each in case.findings if proposal.at(each.path) is None and not each.path[-1].isdigit()]
    proposal.remove(paths)
    return _noted(proposal, "null-removed", paths)


def remove_forbidden(case: Case) -> Iterator[Proposal | Note]:
    """Only fields known to be refused. Those at the top have a counterpart that the sender meant, such as `stop`."""
    proposal = Proposal(case.request)
    paths = [each.path for each in _certain(case, "forbidden", "scope") if "." in each.path]
    paths = [path for path in paths if not path.endswith((".output_config", ".format"))]
    proposal.remove(paths)
    return _noted(proposal, "field-removed", paths)


def remove_client_options(case: Case) -> Iterator[Proposal | Note]:
    """The betas among them go where the SDK would put them. `extra_body` holds fields that the sender meant."""
    proposal = Proposal(case.request)
    options = {each.path: proposal.at(each.path) for each in _certain(case, "sdk") if each.path != "extra_body"}
    proposal.remove(options)
    proposal.add_betas(open_body(options, None, as_sent=False).betas or [])
    return _noted(proposal, "field-removed", list(options))


def rename_ids(case: Case) -> Iterator[Proposal | Note]:
    """An id keeps all that it may, so that the same history gets the same ids on every request."""
    request = case.request
    taken, renamed = set(request.calls), {}
    for finding in case.findings:
        if (old := value_at(request.body, finding.path)) in renamed:
            continue
        if finding.params.get("variant") == "server":
            stem = "srvtoolu_" + (re.sub("[^a-zA-Z0-9_]", "_", old.removeprefix("srvtoolu_")) or "_")
        else:
            stem = re.sub("[^a-zA-Z0-9_-]", "_", old) or "_"
        renamed[old] = stem if stem not in taken else f"{stem}_{len(taken)}"
        taken.add(renamed[old])
    values = {}
    for block in request.blocks():
        for field in ("id" if block.type in CALL_TYPES else "tool_use_id", "caller.tool_id"):
            if type(old := dig(block.raw, *field.split("."))) is str and old in renamed:
                values[f"{block.path}.{field}"] = renamed[old]
    return _set(case, "ids-renamed", values)


def remove_surrogates(case: Case) -> Iterator[Proposal | Note]:
    texts = {each.path: value_at(case.request.body, each.path) for each in case.findings}
    whole = {path: re.sub(LONE_SURROGATE, "", text) for path, text in texts.items() if type(text) is str}
    return _set(case, "surrogate-removed", whole)


def rename_developer(case: Case) -> Iterator[Proposal | Note]:
    paths = [each.path for each in case.findings if each.params["role"] == "developer"]
    return _set(case, "developer-renamed", dict.fromkeys(paths, "system"))


def close_objects(case: Case) -> Iterator[Proposal | Note]:
    """Not an object that allows other keys in so many words, or lists none: closed, it would mean something else."""
    proposal, faulty, paths = Proposal(case.request), {each.path for each in _certain(case, None)}, []
    roots = [f"{tool.path}.input_schema" for tool in case.request.tools] + [f"{case.request.output_format[0]}.schema"]
    for root in roots:
        for path, schema in subschemas(proposal.at(root), root):
            if path in faulty and "additionalProperties" not in schema and (path == root or "properties" in schema):
                schema["additionalProperties"] = False
                paths.append(path)
    return _noted(proposal, "objects-closed", paths)


def remove_repeated_tools(case: Case) -> Iterator[Proposal | Note]:
    """Only exact copies: of two tools that differ, only the sender knows which is right."""
    proposal, first = Proposal(case.request), {tool.name: tool for tool in reversed(case.request.tools)}
    copies = [
        each.path
        for each in case.findings
        if unmarked(as_object(proposal.at(each.path))) == unmarked(first[str(each.params["name"])].raw)
    ]
    proposal.remove(copies)
    return _noted(proposal, "tool-copy-removed", copies)
