"""A request as it travels: JSON, or a curl command."""

import re
import shlex
from urllib.parse import quote

from tutorial.formats.envelope import BETA, VERSION, Request, betas_of, wrap
from tutorial.formats.write.layout import JSON, lay_out
from tutorial.formats.write.masking import Masker
from tutorial.formats.write.platforms import SDK_VERSION, endpoint


def to_json(request: Request) -> str:
    """An envelope stays an envelope, and a bare body stays bare."""
    headers, body = Masker().split(request)
    return lay_out(wrap(body, headers), JSON) + "\n"


def to_curl(request: Request, *, platform: str = "claude-api") -> str:
    known, given = Masker().split(request)
    body = dict(given) if isinstance(given, dict) else {"messages": given}
    headers = {VERSION: SDK_VERSION} | (known or {})
    target = endpoint(platform, body)
    url = target.url
    if target.methods:
        model = quote(str(body.pop("model", "MODEL")), safe=":@", errors="replace")
        url = url.format(model=model, method=target.methods[body.get("stream") is True])
        body = {"anthropic_version": headers.pop(VERSION)} | body
    if target.methods and platform == "bedrock":
        body.pop("stream", None)
        if BETA in headers:
            body.setdefault("anthropic_beta", betas_of({BETA: headers.pop(BETA)}))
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
