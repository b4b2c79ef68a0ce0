"""The hands-on lab: an agent with three bugs, and the change that repairs each."""

from importlib.resources import files
from typing import NamedTuple


class Bug(NamedTuple):
    rule: str  # what the endpoint finds until it is made
    before: str
    after: str


_NOTICE = """\
        if step == 1:  # the operator adds a rule in mid-run
            messages.append({"role": "system", "content": "Edit no files."})
"""
_RESULTS = """\
        messages.append({"role": "user", "content": results})
"""
_COUNTER_IN_PROMPT = """\
        system = f"{INSTRUCTIONS}\\nSteps left: {MOST_STEPS - step}."
"""
_COUNTER_APPENDED = """\
        system = INSTRUCTIONS
        messages.append({"role": "system", "content": f"Steps left: {MOST_STEPS - step}."})
"""
_SORTING = """\
        tools.sort(key=lambda tool: tool["name"] != calls[0].name)
"""

# In the order in which the bugs show.
BUGS = (
    Bug("system-splits-tool-call", _NOTICE + _RESULTS, _RESULTS + _NOTICE),
    Bug("thinking-prefix-mismatch", _COUNTER_IN_PROMPT, _COUNTER_APPENDED),
    Bug("cache-tools-changed", _SORTING, ""),
)


def agent_source() -> str:
    return files(__name__).joinpath("agent.py").read_text(encoding="utf-8")
