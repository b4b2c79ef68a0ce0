"""A request as it travels: JSON, or a curl command."""

import re
import shlex
from urllib.parse import quote

from tutorial.formats.envelope import BETA, VERSION, Request, on_platform
from tutorial.formats.platforms import endpoint
from tutorial.formats.write.completion import complete
from tutorial.formats.write.layout import JSON, lay_out
from tutorial.formats.write.masking import Masker
from tutorial.rules.envelope import DEFAULT_PLATFORM, as_envelope, split_betas
from tutorial.rules.values import as_text


def to_json(request: Request, *, platform: str | None = None) -> str:
    """A bare body stays bare, unless it needs an envelope to name another platform than the default."""
    written = Masker().request(request)
    is_bare = as_envelope(written) is not written
    return lay_out(written if is_bare and platform == DEFAULT_PLATFORM else on_platform(written, platform), JSON) + "\n"


def to_curl(request: Request, *, platform: str = DEFAULT_PLATFORM) -> str:
    completed = complete(request, platform)
    headers, body = dict(completed.headers), completed.body
    target = endpoint(platform, body)
    url = target.url
    if target.methods:
        del headers[VERSION]
        body = completed.versioned_body(target)
        # What is not of the right type stays in the body, to be refused there.
        model = body.pop("model") if as_text(body.get("model")) else ""
        address = quote(model, safe="@:" if platform == "bedrock" else "@", errors="replace")
        url = url.format(model=address, method=target.methods[body.get("stream") is True])
    if target.methods and platform == "bedrock":
        if isinstance(body.get("stream"), bool):
            del body["stream"]
        if BETA in headers:
            body["anthropic_beta"] = split_betas(body.get("anthropic_beta")) + split_betas(headers.pop(BETA))
    lines = [
        f'curl "{url}"',
        f'-H "{target.credential}"',
        *(f"-H {_header(name, value)}" for name, value in headers.items()),
        "-H 'content-type: application/json'",
        # The shell expands nothing in a quoted here-document, and no line of JSON can be its delimiter.
        f"--data-binary @- <<'JSON'\n{lay_out(body, JSON)}\nJSON\n",
    ]
    return " \\\n  ".join(lines)


def _header(name: str, value: str) -> str:
    """A line break in the value would start another header."""
    return shlex.quote(f"{name}: " + re.sub(r"[^ -~]", "?", value))
