"""Tune Python's garbage collector, in a process that is ours to tune."""

import gc


def collect_rarely() -> None:
    """Checking makes many objects and few cycles. Looking for cycles would take half the time of a large repair."""
    gc.set_threshold(50_000)
