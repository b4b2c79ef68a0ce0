"""Load Django and bring its database up to date, for the commands that need the site."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


class CannotRunError(OSError):
    """Says what to repair, in one line. `main` prints it as it does any other OSError."""


@contextmanager
def open_site() -> Iterator[None]:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error, connections

    os.environ["DJANGO_SETTINGS_MODULE"] = "tutorial.settings"
    try:
        django.setup()
        from tutorial.site.database import migrate

        if backup := migrate():
            print(f"The database was upgraded. Its earlier state is in {backup}")
        yield
    except CannotRunError:
        raise
    except ImproperlyConfigured as error:
        hint = ": install Midturn with its [postgres] extra." if "psycopg" in str(error) else ""
        raise CannotRunError(f"{error}{hint}") from error
    except (OSError, Error, sqlite3.Error) as error:
        cause = " ".join(str(error).split())
        remedy = "check DATABASE_URL, or point MIDTURN_DATA_DIR at a writable folder with free space"
        raise CannotRunError(f"Cannot use Midturn's data ({cause}): {remedy}.") from error
    connections.close_all()  # A server's workers open their own.
