"""Runs a Python file's recipes in the frameworks' environment: `guarded.py FILE RECIPE=URL...`.

One process runs them all, since importing a framework takes longer than a recipe. It prints what each one raised.
"""

import json
import os
import runpy
import sys


def only_loopback(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise PermissionError(f"A recipe may reach only 127.0.0.1, not {host!r}.")


sys.addaudithook(only_loopback)
file, *jobs = sys.argv[1:]
raised = {}
for name, _, url in (job.partition("=") for job in jobs):
    os.environ["ANTHROPIC_BASE_URL"], sys.argv = url, [file, name]
    try:
        runpy.run_path(file, run_name="__main__")
        raised[name] = ""
    except Exception as error:
        raised[name] = f"{type(error).__name__}: {error}"
print(f"\n{json.dumps(raised)}")
