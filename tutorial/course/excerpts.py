"""Lines of a lab's solution for a page to show. They are cut from the tested file, so they cannot drift from it."""

import re
from collections.abc import Sequence
from textwrap import dedent

from tutorial.course.labs import Lab
from tutorial.labs.story import method_name

# A definition runs from its first line through those that are indented further, and its closing brace.
_BODY = r".*\n(?:\n*(?P=indent) +.*\n)+"
_DEFINITIONS = {
    "python": rf"^(?P<indent> *)(?:async )?def NAME\({_BODY}",
    "typescript": rf"^(?P<indent> *)(?:(?:export|async|function|private) )*NAME\({_BODY}(?P=indent)}}\n",
}
_FIELDS = re.compile(r"^(?:export )?class .*\n((?:.*\n)*?)(?= *constructor\()", re.MULTILINE)


def excerpt(lab: Lab, names: Sequence[str]) -> dict[str, str]:
    """By programming language. Methods go by their Python names, and none means the whole file."""
    return {
        syntax: "\n".join(_definition(f"{code.rstrip()}\n", syntax, name) for name in names) if names else code
        for syntax, code in lab.solution.items()
    }


def _definition(code: str, syntax: str, name: str) -> str:
    is_constructor = syntax == "typescript" and name == "__init__"
    spelled = "constructor" if is_constructor else method_name(name, syntax)
    fields = _FIELDS.search(code) if is_constructor else None
    return dedent((fields[1] if fields else "") + definition(code, syntax, spelled, f"the lab's {syntax} solution"))


def definition(code: str, syntax: str, name: str, owner: str) -> str:
    """The lines of one function, with their indentation. `owner` names the code in an error."""
    found = re.search(_DEFINITIONS[syntax].replace("NAME", re.escape(name)), code, re.MULTILINE)
    if not found:
        raise ValueError(f"{owner} defines no `{name}`")
    return found[0]
