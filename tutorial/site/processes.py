"""What the server's processes ask of the operating system."""

import multiprocessing
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

MOST_OPEN_FILES = 10_240  # as many as macOS allows


def end_with_parent() -> None:
    """A parent that is killed cannot stop its children, which would keep the port."""
    if parent := multiprocessing.parent_process():

        def follow() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=follow, name="end with parent", daemon=True).start()


def allow_many_connections() -> None:
    """A shell's usual limit, 256 or 1,024 open files, is less than a room of phones needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < MOST_OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 < hard < MOST_OPEN_FILES else MOST_OPEN_FILES, hard))


def restrain(memory: int, niceness: int) -> None:
    """Cap this process's memory, which only Linux enforces, and have it yield the CPU to others."""
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put a paste on disk
        with suppress(ValueError):  # the system has a lower cap already, or takes none
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def peak_memory() -> int:
    """The most bytes that this process has held, or 0 where the system does not say."""
    with suppress(OSError):  # not `getrusage`, which starts from the parent's figure
        for line in Path("/proc/self/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024
    return 0
