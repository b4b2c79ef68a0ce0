"""The settings that every request of a thread must repeat."""

from tutorial.rules import facts
from tutorial.rules.envelope import BETA_HEADER, Envelope
from tutorial.rules.request import Options
from tutorial.rules.values import Json, JsonObject, as_list, as_object, as_text, dig, plain

_PATHS = ("tool_choice", "thinking", "context_management", "output_config", "container.skills", "cache_control")
# What a field means when it is left out. No source says whether the API fills these in before it compares.
_DEFAULTS: JsonObject = {
    "tool_choice": {"type": "auto", "disable_parallel_tool_use": False},
    "cache_control": {"ttl": "5m"},
}


def fixed_fields(envelope: Envelope, options: Options) -> JsonObject:
    """By path. The betas are left out where they are not known."""
    body = envelope.body
    fields = {"model": options.model or plain(body.get("model"))}
    for path in _PATHS:
        name, *keys = path.split(".")
        fields[path] = dig(plain(body.get(name)), *keys)
    servers = map(as_object, as_list(plain(body.get("mcp_servers"))))
    fields["mcp_servers"] = [server | {"authorization_token": None} for server in servers]
    fields["fallbacks"] = body.get("fallbacks") is not None
    if (betas := envelope.betas) is not None:
        fields[BETA_HEADER] = sorted({*betas, *(options.betas or ())})
    return fields


def changed_fields(stored: JsonObject, fixed: JsonObject) -> dict[str, bool]:
    """Each path that differs, and whether it is more than another spelling of the same value."""
    changed = [path for path in fixed if path in stored and fixed[path] != stored[path]]
    return {path: _meaning(path, fixed[path]) != _meaning(path, stored[path]) for path in changed}


def _meaning(path: str, value: Json) -> Json:
    if path == "model":
        model = facts.find_model(as_text(value))
        return model.id if model else value
    if isinstance(value, dict):
        defaults = _DEFAULTS.get(path, {})
        value = {name: item for name, item in value.items() if item not in (None, defaults.get(name))}
    return value or None
