"""A conversation as a pytest file."""

from collections.abc import Iterable, Sequence

from tutorial.formats.envelope import Request, on_platform
from tutorial.formats.write.layout import PYTHON, lay_out
from tutorial.formats.write.masking import Masker
from tutorial.rules.envelope import CONVERSATION_ID, as_envelope

_FILE = '''"""Fails on a rejected request or invalid thinking. Needs no key and no network.

To guard your agent, replace REQUESTS with the requests that it builds.
"""

from tutorial.testing import assert_conversation

{requests}


def test_the_conversation_is_sound():
    assert_conversation(
        REQUESTS,
{options}    )
'''


def to_pytest(
    requests: Iterable[Request],
    *,
    platform: str = "claude-api",
    model: str | None = None,
    betas: Sequence[str] | None = None,
    strict: bool = False,
) -> str:
    # Each request says what the options say, so that the file means the same when it is pasted back.
    written = [on_platform(request, platform) for request in Masker().requests(requests)]
    if len(written) > 1:
        written = [{CONVERSATION_ID: "exported", **as_envelope(request)} for request in written]
    options = {"platform": platform, "model": model, "betas": None if betas is None else list(betas), "strict": strict}
    return _FILE.format(
        requests=lay_out(written, PYTHON, "REQUESTS = "),
        options="".join(
            lay_out(value, PYTHON, f"{name}=", PYTHON.indent * 2) + ",\n"
            for name, value in options.items()
            if value is not None
        ),
    )
