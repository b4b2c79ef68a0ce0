"""`--host 0.0.0.0`, between two network namespaces that are joined to each other and to nothing else."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.programs import program

LAPTOP, PHONE = "192.168.77.1", "192.168.77.2"


@pytest.fixture
def network():
    """The words that run a command on the laptop, and those that run one on the phone."""
    if sys.platform != "linux":
        pytest.skip("Only Linux has network namespaces.")
    ip = program("ip", "iproute2")
    laptop, phone = (f"midturn-{device}-{os.getpid()}" for device in ("laptop", "phone"))

    def set_up(words):
        done = subprocess.run([ip, *words.split()], capture_output=True, text=True)
        if done.returncode:
            pytest.skip(f"This needs root, and a system that allows it. `ip {words}`: {done.stderr.strip()}")

    with ExitStack() as stack:
        for name in (laptop, phone):
            set_up(f"netns add {name}")
            stack.callback(subprocess.run, [ip, "netns", "delete", name], check=True)
        set_up(f"link add wlan0 netns {laptop} type veth peer name wlan0 netns {phone}")
        for name, address in ((laptop, LAPTOP), (phone, PHONE)):
            for words in (f"address add {address}/24 dev wlan0", "link set wlan0 up", "link set lo up"):
                set_up(f"-n {name} {words}")
        yield [[ip, "netns", "exec", name] for name in (laptop, phone)]


def test_a_phone_votes_at_the_address_on_the_console_and_cannot_open_host_pages(network, tmp_path):
    on_the_laptop, on_the_phone = network
    command = [*on_the_laptop, sys.executable, "-m", "tests.hosting.devices", "laptop", tmp_path, *on_the_phone]
    seen = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    greeting = seen.pop("greeting")
    assert greeting.startswith(f"http://{LAPTOP}:")
    assert seen.pop("join_address").startswith(f"{greeting}join/")
    assert seen == {"answers": 1, "is_saved": True, "host_pages": [403, 403], "oversize": 413}
