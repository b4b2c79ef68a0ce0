"""A full room against real servers on loopback: python -m benchmarks.room [--phones N] [SCENARIO...]

Every phone polls once a second, and then all answer at the same instant, a tenth of them twice. It exits 1 if an answer
is lost or doubled, a request fails, or the next question takes over 2 s to reach everyone. In the "kill" scenario the
server is killed part of the way through the burst, and every answer that it had acknowledged must be there afterwards.

The scenarios of loads.py do the same beside other people's uploads and pastes. In "repair", every phone edits a draft
for a while, and it exits 1 if an edit waits over 0.5 s for its answer at the median.
"""

import argparse
import asyncio
import os
import random
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

if not __package__:  # run as a file
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks.crowd import Phone, Presenter, first
from benchmarks.loads import LOADS, Load, Statuses
from tests.server import MIDTURN, Server, free_port, running_server

PLAN, QUESTION, NEXT_QUESTION, REPAIR = "append-never-edit", "2.vote1", "3.vote1", "8.work"
LIMIT = 2.0  # seconds for a question to reach every phone
EDIT_LIMIT = 0.5  # seconds for an edit to be answered, at the median
EDITS, EDIT_PAUSE = 8, 3.0  # for each phone, and the mean seconds between two
LONGEST_RUN = 240  # seconds for a scenario
MOST_PHONES = 2000
PHONES = {"sqlite": 1000, "postgresql": 1000, "kill": 1000, **dict.fromkeys([*LOADS, "repair"], 300)}  # by scenario


def port_of(server: Server) -> int:
    return int(server.url.rpartition(":")[2])


async def until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(0.02)


async def show(presenter: Presenter, phones: list[Phone], seen: str, place: str) -> float:
    """Move the room on, and return the seconds from the click to the last phone."""
    clicked = time.monotonic()
    await presenter.move(seen, place)
    await until(lambda: all(place in phone.shown_at for phone in phones))
    return max(phone.shown_at[place] for phone in phones) - clicked


async def watch(presenter: Presenter, screen: str) -> None:
    """The console or the projector, drawn afresh each second as it is while answers come in."""
    while True:
        await asyncio.gather(presenter.look(f"{screen}?seen="), asyncio.sleep(1))


@asynccontextmanager
async def full_room(servers: list[Server], size: int) -> AsyncIterator[tuple[Presenter, list[Phone]]]:
    """A room whose phones have joined, are polling, and show the first question."""
    ports = [port_of(server) for server in servers]
    presenter = Presenter(ports[0])
    await until(lambda: "Ctrl+C" in servers[0].log.read_text())
    code = await presenter.open_room(first(r"(/en/host/invitations/\S+)", servers[0].log.read_text()), PLAN)
    phones = [Phone(f"Phone {number}", ports[:: 1 if number % 2 else -1]) for number in range(size)]
    for start in range(0, size, 20):
        await asyncio.gather(*(phone.join(code) for phone in phones[start : start + 20]))
    polls = [asyncio.create_task(phone.follow(number / size)) for number, phone in enumerate(phones)]
    try:
        await show(presenter, phones, "0.show", QUESTION)
        await asyncio.sleep(3)
        yield presenter, phones
    finally:
        for poll in polls:
            poll.cancel()
        for browser in [presenter.browser, *(phone.browser for phone in phones)]:
            browser.close()


async def miscounts(presenter: Presenter, phones: list[Phone]) -> list[str]:
    names, answers = await presenter.counted()
    lost, doubled = len({phone.name for phone in phones} - names), answers - len(names)
    print(f"  {answers} answers stored, {lost} lost, {doubled} doubled")
    return [f"{lost} answers lost and {doubled} doubled"] if lost or doubled else []


@asynccontextmanager
async def watched(presenter: Presenter, phones: list[Phone]) -> AsyncIterator[list[str]]:
    """Keep both screens open. Afterwards, the list holds the requests that failed."""
    screens = [asyncio.create_task(watch(presenter, screen)) for screen in ("", "projector/")]
    misses: list[str] = []
    yield misses
    errors = Counter(error for phone in phones for error in phone.errors)
    errors.update(repr(screen.exception()) for screen in screens if not screen.cancel())
    misses += [f"{count} requests failed: {error}" for error, count in errors.items()]


@asynccontextmanager
async def beside(load: Load | None, port: int) -> AsyncIterator[None]:
    if not load:
        yield
        return
    statuses = Statuses()
    running = asyncio.create_task(load(port, statuses))
    await asyncio.sleep(5)
    yield
    if not running.cancel():
        running.result()  # it failed
    print(f"  the load's own answers so far, by status: {dict(statuses) or 'none'}")


async def burst(servers: list[Server], size: int, load: Load | None) -> list[str]:
    async with (
        asyncio.timeout(LONGEST_RUN),
        full_room(servers, size) as (presenter, phones),
        watched(presenter, phones) as misses,
        beside(load, presenter.port),
    ):
        began = time.monotonic()
        await asyncio.gather(*(phone.answer() for phone in [*phones, *phones[::10]]))
        print(f"  all answers acknowledged and confirmed in {time.monotonic() - began:.2f} s")
        misses += await miscounts(presenter, phones)
        slowest = await show(presenter, phones, QUESTION, NEXT_QUESTION)
        print(f"  the next question reached all {size} phones in {slowest:.2f} s")
    return misses + ([f"the next question took over {LIMIT} s"] if slowest > LIMIT else [])


async def repair_round(server: Server, size: int) -> list[str]:
    rng = random.Random(1)

    async def work(phone: Phone) -> list[float]:
        """Edits come on time whether or not the last was answered, as they do while someone types."""
        moments = [rng.uniform(0, EDITS * EDIT_PAUSE) for _ in range(EDITS)]
        return await asyncio.gather(*(edit_at(phone, number, moment) for number, moment in enumerate(moments)))

    async def edit_at(phone: Phone, number: int, moment: float) -> float:
        await asyncio.sleep(moment)
        return await phone.edit(number)

    async with (
        asyncio.timeout(LONGEST_RUN),
        full_room([server], size) as (presenter, phones),
        watched(presenter, phones) as misses,
    ):
        await show(presenter, phones, QUESTION, REPAIR)
        await asyncio.gather(*(phone.open_repair() for phone in phones))
        waits = [wait for own in await asyncio.gather(*map(work, phones)) for wait in own]
        median = statistics.median(waits)
        print(f"  an edit every {EDIT_PAUSE:g} s from each: {median:.2f} s at the median, {max(waits):.2f} s at most")
        waits = await asyncio.gather(*(phone.edit(EDITS) for phone in phones))
        print(f"  all at one instant: {statistics.median(waits):.2f} s at the median, {max(waits):.2f} s at most")
    return misses + ([f"an edit waited over {EDIT_LIMIT} s at the median"] if median > EDIT_LIMIT else [])


async def crash(server: Server, restart: Callable[[], Server], size: int) -> list[str]:
    async with asyncio.timeout(LONGEST_RUN), full_room([server], size) as (presenter, phones):
        answers = asyncio.gather(*(phone.answer() for phone in phones))
        await until(lambda: sum(phone.is_acknowledged for phone in phones) >= size // 4)
        os.killpg(server.process.pid, signal.SIGKILL)
        await answers
        acknowledged = {phone.name for phone in phones if phone.is_acknowledged}
        await asyncio.to_thread(restart)
        stored, _count = await presenter.counted()
        print(f"  killed with {len(acknowledged)} answers acknowledged, of which {len(acknowledged - stored)} are lost")
        misses = ["acknowledged answers were lost"] if acknowledged - stored else []
        misses += ["the burst was over before the kill"] if len(acknowledged) == size else []
        await asyncio.gather(*(phone.answer() for phone in phones if not phone.is_acknowledged))
        misses += await miscounts(presenter, phones)
        await show(presenter, phones, QUESTION, NEXT_QUESTION)
        print(f"  all {size} phones followed on to the next question")
    return misses


@contextmanager
def postgresql() -> Iterator[str]:
    """The address of a cluster of our own, which is thrown away."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    control = shutil.which("pg_ctl", path=os.pathsep.join([*debian, os.environ["PATH"]]))
    if not control:
        sys.exit("This scenario needs PostgreSQL's pg_ctl (Debian: sudo apt install postgresql).")
    owner, port = "postgres" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(*arguments: str) -> None:
            command = [control, "--silent", "-D", f"{folder}/cluster", *arguments]
            subprocess.run(command, user=owner, cwd=folder, check=True)

        run("initdb", "-o", "-U midturn --auth=trust --encoding=UTF8 --no-sync")
        run("start", "-l", f"{folder}/log", "-o", f"-p {port} -k {folder} -c listen_addresses=127.0.0.1")
        try:
            yield f"postgres://midturn@127.0.0.1:{port}/postgres"
        finally:
            run("stop", "-m", "immediate")


def run_scenario(name: str, size: int) -> list[str]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = stack.enter_context(postgresql()) if name == "postgresql" else ""

        def start(port: int = 0) -> Server:
            # With the limits of a server that others can reach.
            own = {"DATABASE_URL": database, "MIDTURN_PUBLIC_URL": "", "MIDTURN_PASTE_LIMIT_MB": "2"}
            return stack.enter_context(running_server(folder, port=port, command=MIDTURN, **own))

        server = start()
        try:
            if name == "kill":
                return asyncio.run(crash(server, lambda: start(port_of(server)), size))
            if name == "repair":
                return asyncio.run(repair_round(server, size))
            load = LOADS[name]() if name in LOADS else None
            return asyncio.run(burst([server, start()] if database else [server], size, load))
        except TimeoutError:
            return ["the run timed out"]


def main() -> int:
    scenarios = list(PHONES)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(scenarios)} (default: all)")
    parser.add_argument(
        "--phones", type=int, help="default: 1000 for the first three scenarios, and 300 for the others"
    )
    args = parser.parse_args()
    if not set(args.scenarios) <= set(scenarios) or (args.phones is not None and not 1 <= args.phones <= MOST_PHONES):
        parser.error(f"choose scenarios from {', '.join(scenarios)}, and 1 to {MOST_PHONES} phones")
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 10_000), hard))
    misses = []
    for name in args.scenarios or scenarios:
        print(name, flush=True)
        misses += [f"{name}: {miss}" for miss in run_scenario(name, args.phones or PHONES[name])]
        print(f"  load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    print("\n".join(f"MISS {miss}" for miss in misses) or "No miss.")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
