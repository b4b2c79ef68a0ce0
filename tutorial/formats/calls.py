"""The arguments of an SDK call -> the request that it sends."""

from typing import Any

from tutorial.formats.envelope import BETA, api_headers, as_sent
from tutorial.formats.scope import Unknown, first_unknown
from tutorial.rules.envelope import CLIENT_OPTIONS

_NOT_IN_THE_BODY = {"betas", "max_iterations", "output_format", "user_profile_id", "workspace_id"}


def request_of(method: str, items: list[Any], fields: dict[str, Any], client_headers: Any, offset: int) -> Any:
    """Python passes `fields`; TypeScript passes the body and the options as `items`."""
    if items and (fields or not isinstance(items[0], dict)):
        raise (first_unknown(items) or Unknown(offset)).error
    arguments = items[0] if items else fields
    options = items[1] if len(items) > 1 else {}
    extra_body = fields.get("extra_body") or {}
    if not isinstance(extra_body, dict):
        raise (first_unknown(extra_body) or Unknown(offset)).error
    unsent = _NOT_IN_THE_BODY if items else _NOT_IN_THE_BODY.union(CLIENT_OPTIONS)  # TypeScript would send these
    body = {name: value for name, value in arguments.items() if name not in unsent} | extra_body
    if method == "stream":
        body["stream"] = True
    betas = arguments.get("betas")
    sources: list[Any] = [
        client_headers,
        None if betas is None else first_unknown(betas) or {BETA: betas},
        options.get("headers") if isinstance(options, dict) else options,
        fields.get("extra_headers"),
    ]
    given = [source for source in sources if source is not None]
    # A call that names no API header may still get some from a client built elsewhere.
    is_known = all(isinstance(source, dict) for source in given) and (betas is not None or api_headers(*given))
    return {"headers": api_headers(*given), "body": body} if is_known else as_sent({"body": body})
