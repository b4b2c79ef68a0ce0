"""Bring the database up to date at start-up: once, however many processes start, and after a backup."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

MIGRATION_LOCK = int.from_bytes(b"midturn")


def migrate() -> Path | None:
    """Apply pending migrations. Returns the backup, if one was made."""
    with _one_process_at_a_time():
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return None
        backup = back_up() if connection.vendor == "sqlite" and executor.loader.applied_migrations else None
        call_command("migrate", verbosity=0, interactive=False)
        return backup


def back_up(target: Path | None = None) -> Path:
    """Copy the SQLite database, safely even while a server writes to it."""
    target = target or settings.DATA_DIR / "backups" / f"midturn-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite3"
    target.parent.mkdir(parents=True, exist_ok=True)
    connection.ensure_connection()
    with closing(sqlite3.connect(target)) as copy:
        connection.connection.backup(copy)
        # A copy would outlive the time for which these rows are said to be kept.
        fleeting = {model._meta.db_table for model in apps.get_models() if getattr(model, "left_out_of_backups", False)}
        tables = fleeting.intersection(connection.introspection.table_names())
        copy.executescript("PRAGMA secure_delete=ON;" + "".join(f"DELETE FROM {table};" for table in tables))
    return target


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # A second database serves as the lock: it works on every system and dies with its process.
        with closing(sqlite3.connect(f"{connection.settings_dict['NAME']}.lock", timeout=600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
