import gc

import pytest

from benchmarks.checker import mixed_log
from tutorial.formats import read
from tutorial.rules import check


def test_a_check_leaves_nothing_for_the_collector():
    requests = read("\n".join(mixed_log(3, 4)))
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
