import json

import pytest

from tests.cli.samples import LOST_CACHE, MISPLACED, SOUND, THOUGHT, USER, cached
from tutorial.testing import assert_conversation


@pytest.mark.parametrize("given", [[MISPLACED], MISPLACED, MISPLACED["messages"], json.dumps(MISPLACED)])
def test_a_fault_fails_with_the_commands_report(given):
    with pytest.raises(AssertionError, match=r"messages\.1: rejected \[system-before-user\]"):
        assert_conversation(given)


def test_a_sound_log_passes_and_gives_its_report(tmp_path):
    (tmp_path / "log").write_text(json.dumps(SOUND))
    assert assert_conversation(tmp_path / "log").requests[0].verdict == "accepted"


def test_only_strict_fails_on_a_lost_cache():
    assert_conversation(LOST_CACHE)
    with pytest.raises(AssertionError, match="lost from system"):
        assert_conversation(LOST_CACHE, strict=True)


def test_an_empty_conversation_does_not_pass():
    with pytest.raises(AssertionError, match="no request"):
        assert_conversation([])


def test_the_sdks_own_blocks_are_understood():
    types = pytest.importorskip("anthropic.types")
    thinking, text = THOUGHT["content"]
    reply = {"role": "assistant", "content": [types.ThinkingBlock(**thinking), types.TextBlock(**text)]}
    report = assert_conversation([cached("Monday", USER), cached("Monday", USER, reply, USER)], strict=True)
    assert report.requests[-1].thinking_state == "valid"
