import gc

import pytest

from benchmarks.checker import agent_log, mixed_log, with_clock_in_opening, with_sliding_window
from tutorial.formats import read
from tutorial.rules import check


@pytest.mark.parametrize("edit", [None, with_clock_in_opening, with_sliding_window])
def test_a_check_leaves_nothing_for_the_collector(edit):
    requests = read("\n".join(agent_log(55, scale=0.1, edit=edit) if edit else mixed_log(3, 4)))
    check(requests)  # loads what it needs
    gc.collect()
    gc.disable()
    try:
        check(requests)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_the_collectors_settings_are_put_back_after_an_error():
    def broken():
        yield [{"role": "user", "content": "Hi"}]
        raise OSError("The disk is gone")

    usual = gc.get_threshold()
    with pytest.raises(OSError, match="disk"):
        check(broken())
    assert gc.get_threshold() == usual


def test_the_collector_runs_only_while_requests_are_read():
    seen = []

    def watched(items):
        for item in items:
            seen.append(gc.get_threshold()[0] > 0)
            yield item

    usual = gc.get_threshold()
    check(watched([[{"role": "user", "content": "Hi"}]] * 2), progress=watched)
    assert (seen, gc.get_threshold()) == ([True, True, False, False], usual)
