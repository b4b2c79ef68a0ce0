"""A request as a call to the Python or the TypeScript SDK."""

from typing import Any, NamedTuple

from tutorial.formats.envelope import BETA, VERSION, Request, betas_of
from tutorial.formats.platforms import SDK_VERSION, Endpoint, endpoint
from tutorial.formats.write.completion import checked_alone, complete, faults_of
from tutorial.formats.write.layout import PYTHON, TYPESCRIPT, lay_out

# The keywords of `messages.create`. Python refuses any other, so the rest go in `extra_body`.
FIELDS = frozenset({
    "cache_control", "container", "diagnostics", "inference_geo", "max_tokens", "messages", "metadata", "model",
    "output_config", "service_tier", "speed", "stop_sequences", "stream", "system", "thinking", "tool_choice", "tools",
})  # fmt: skip
BETA_FIELDS = frozenset({
    "billing_policy", "compaction", "context_management", "fallback_credit_token", "fallbacks", "mcp_servers",
    "resumption", "server_timeout_minutes", "thread",
})  # fmt: skip
# Beyond this the SDKs refuse a call that neither streams nor sets its own timeout.
_MOST_UNSTREAMED_TOKENS = 21_333
_HOUR = 3600

_PYTHON_REPLY = """response = {resource}.create(
{arguments})

for block in response.content:
    if block.type == "text":
        print(block.text)
"""
_PYTHON_STREAM = """with {resource}.stream(
{arguments}) as stream:
    for text in stream.text_stream:
        print(text, end="", flush=True)
"""
_TYPESCRIPT_REPLY = """const response = await {resource}.create({arguments});

for (const block of response.content) {{
  if (block.type === "text") console.log(block.text);
}}
"""
_TYPESCRIPT_STREAM = """const stream = {resource}.stream({arguments});

stream.on("text", (text) => process.stdout.write(text));
await stream.finalMessage();
"""


class _Call(NamedTuple):
    target: Endpoint
    resource: str
    streams: bool
    fields: dict[str, Any]
    betas: dict[str, list[str]]
    headers: dict[str, str]
    is_slow: bool


def _call(request: Request, platform: str) -> _Call:
    completed = complete(request, platform)
    headers, body = completed.headers, completed.body
    betas, target = betas_of(headers), endpoint(platform, body)
    # The SDK's own version goes without saying, unless a fault shows only where the call states its headers.
    is_usual = headers[VERSION] == SDK_VERSION
    unstated = checked_alone({BETA: headers[BETA]} if betas else None, body, platform)
    if not is_usual or "anthropic_version" in body:
        body = completed.versioned_body(target)
    streams = body.get("stream") is True
    tokens = body.get("max_tokens")
    return _Call(
        target=target,
        resource="client.beta.messages" if betas or BETA_FIELDS & body.keys() else "client.messages",
        streams=streams,
        fields={name: value for name, value in body.items() if not (streams and name == "stream")},
        betas={"betas": betas} if betas else {},
        headers={} if is_usual and faults_of(unstated) == completed.faults else {VERSION: headers[VERSION]},
        is_slow=not streams and isinstance(tokens, int) and tokens > _MOST_UNSTREAMED_TOKENS,
    )


def to_python(request: Request, *, platform: str = "claude-api") -> str:
    call = _call(request, platform)
    keywords = {name: value for name, value in call.fields.items() if name in FIELDS or name in BETA_FIELDS}
    extras = {
        "extra_body": {name: value for name, value in call.fields.items() if name not in keywords},
        "extra_headers": call.headers,
        "timeout": call.is_slow and _HOUR,
    }
    keywords |= call.betas | {name: value for name, value in extras.items() if value}
    arguments = "".join(lay_out(value, PYTHON, f"{name}=", PYTHON.indent) + ",\n" for name, value in keywords.items())
    template = _PYTHON_STREAM if call.streams else _PYTHON_REPLY
    setup = f"import anthropic\n\nclient = anthropic.{call.target.client}()\n\n"
    return setup + template.format(resource=call.resource, arguments=arguments)


def to_typescript(request: Request, *, platform: str = "claude-api") -> str:
    call = _call(request, platform)
    arguments = lay_out(call.fields | call.betas, TYPESCRIPT)
    extras = {"headers": call.headers, "timeout": call.is_slow and _HOUR * 1000}
    if options := {name: value for name, value in extras.items() if value}:
        arguments += ", " + lay_out(options, TYPESCRIPT)
    target = call.target
    imported = target.client if platform == "claude-api" else f"{{ {target.client} }}"
    template = _TYPESCRIPT_STREAM if call.streams else _TYPESCRIPT_REPLY
    setup = f'import {imported} from "{target.npm_package}";\n\nconst client = new {target.client}();\n\n'
    return setup + template.format(resource=call.resource, arguments=arguments)
