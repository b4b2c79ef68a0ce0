"""Processes that answer costly requests, so that no check, repair or grading competes with a room's polls and votes.

`ProcessPoolExecutor` cannot end one job, and fails every job when one process dies.
"""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import TypeVar

from django.conf import settings
from django.core.signals import got_request_exception
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from tutorial.course import load_course
from tutorial.site.errors import Refusal
from tutorial.site.exchange import Request, Response, respond
from tutorial.site.processes import end_with_parent, peak_memory, restrain

logger = logging.getLogger(__name__)

View = TypeVar("View", bound=Callable[..., object])

# As a share of the cap. Python seldom gives memory back, and what one request leaves would count against the next.
MOST_GROWTH = 0.2


def runs_apart(view: View) -> View:
    """Have `midturn serve` run this view in the pool. Use it wherever a visitor's input decides how much work there is.

    The view is written as any other, and may use the database. It can be ended at any point, and shares no memory
    with other views. Django's test client calls it directly.
    """
    view.runs_apart = True  # type: ignore[attr-defined]
    return view


class Pool:
    """A request may wait `longest_wait` seconds for a process, and then have it for `seconds`."""

    def __init__(self, size: int, *, longest_wait: int, seconds: int, niceness: int = 0) -> None:
        self._longest_wait = longest_wait
        workers = [_Worker(seconds, niceness) for _ in range(size)]
        workers[-1].start()  # the others start when they are first needed
        self._idle = LifoQueue[_Worker]()
        for worker in workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size, "pool")

    async def respond(self, request: Request) -> Response | Refusal:
        job = self._threads.submit(self._run, request)
        outcome = asyncio.wrap_future(job)
        await asyncio.wait([outcome], timeout=self._longest_wait)
        return Refusal.BUSY if job.cancel() else await outcome  # a job that has begun cannot be cancelled

    def _run(self, request: Request) -> Response | Refusal:
        worker = self._idle.get()
        try:
            return worker.respond(request)
        finally:
            self._idle.put(worker)


class _Worker:
    """One process, which is replaced when a request costs it its life or leaves it holding much memory."""

    def __init__(self, seconds: int, niceness: int) -> None:
        self._seconds, self._niceness = seconds, niceness
        self._process: multiprocessing.process.BaseProcess | None = None

    def start(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
        context = multiprocessing.get_context("spawn")  # a fork would copy the port, and locks that threads hold
        self._pipe, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_work, args=(theirs, self._niceness), daemon=True)
            process.start()
        self._process, self._is_ready = process, False

    def respond(self, request: Request) -> Response | Refusal:
        try:
            if not (self._process and self._process.is_alive()):
                self.start()
            self._is_ready = self._is_ready or self._pipe.recv()
            self._pipe.send(request)
        except (EOFError, OSError) as error:
            logger.error("A process of the pool could not be started: %r", error)
            return Refusal.BUSY
        try:
            if self._pipe.poll(self._seconds):
                outcome: tuple[Response, bool] = self._pipe.recv()
                response, is_bloated = outcome
                if is_bloated:
                    self.start()
                return response
            logger.warning("A request was ended after %d s.", self._seconds)
        except (EOFError, OSError):
            logger.warning("A request ran out of memory, or its process was ended.")
        self.start()
        return Refusal.TOO_COSTLY


def _work(pipe: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the server ends this one
    end_with_parent()
    restrain(settings.CHECK_MEMORY, niceness)
    django = get_wsgi_application()
    got_request_exception.connect(_end_if_out_of_memory)
    get_resolver().url_patterns  # noqa: B018  (imports every view)
    load_course(settings.LESSON_FOLDERS)
    gc.freeze()
    at_rest = peak_memory()
    try:
        pipe.send(True)
        while True:
            response = respond(django, pipe.recv())
            pipe.send((response, peak_memory() - at_rest > settings.CHECK_MEMORY * MOST_GROWTH))
    finally:
        os._exit(1)  # without a traceback, which could quote a paste


def _end_if_out_of_memory(**_details: object) -> None:
    """There may be no room to word a refusal, and a new process starts clean."""
    if isinstance(sys.exception(), MemoryError | SystemError):  # the second is Python 3.11 with no room for a call
        os._exit(1)
