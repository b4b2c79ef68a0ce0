"""A laptop and a phone, each a program that test_network.py runs in a network namespace. They print what they saw."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.server import running_server
from tests.visitor import Presenter, Visitor, vote


def laptop(folder, *on_the_phone):
    with running_server(Path(folder), "--host", "0.0.0.0") as server:
        presenter = Presenter(server.url)
        join_address = presenter.open_room(server)
        phone = [*on_the_phone, sys.executable, "-m", __spec__.name, "phone", join_address]
        seen = json.loads(subprocess.check_output(phone))
        greeting = re.search(r"Other devices on this network reach it at (\S+)", server.log.read_text())[1]
        return {"greeting": greeting, "join_address": join_address, "answers": presenter.count_answers(), **seen}


def phone(join_address):
    visitor = Visitor(join_address.partition("/join/")[0])
    return {
        "is_saved": "Your answer is saved." in vote(visitor, join_address).text,
        "host_pages": [visitor.ask("/en/host/", headers=claim).status for claim in ({}, {"Host": "127.0.0.1"})],
        "oversize": visitor.ask("/api/check", b" " * 3_000_000).status,
    }


if __name__ == "__main__":
    print(json.dumps({"laptop": laptop, "phone": phone}[sys.argv[1]](*sys.argv[2:])))
