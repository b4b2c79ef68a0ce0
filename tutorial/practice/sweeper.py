"""Purge expired calls on time, also while nobody visits the site."""

import logging
import threading
import time

from django.db import Error, connection

from tutorial.practice.store import purge

logger = logging.getLogger(__name__)

_PAUSE = 60  # seconds


def start() -> None:
    threading.Thread(target=_sweep, name="practice sweeper", daemon=True).start()


def _sweep() -> None:
    while True:
        try:
            purge()
        except Error as error:
            logger.error("Expired practice calls could not be deleted yet: %s", error)
        finally:
            connection.close()
        time.sleep(_PAUSE)
