import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests.server import MIDTURN


@pytest.fixture
def midturn(tmp_path):
    def run(*words, typed=""):
        variables = {**os.environ, "MIDTURN_DATA_DIR": str(tmp_path), "DATABASE_URL": ""}
        # A session of its own has no terminal, so the password is read from the input.
        options = {"input": typed, "capture_output": True, "text": True, "start_new_session": True}
        return subprocess.run([*MIDTURN, *map(str, words)], env=variables, **options)

    return run


def test_a_reset_password_is_in_the_next_backup(midturn, tmp_path):
    assert "Hosts: none yet" in midturn("password", "lead").stderr
    with closing(sqlite3.connect(tmp_path / "midturn.sqlite3")) as database, database:
        database.execute("INSERT INTO auth_user VALUES (1, '', NULL, 0, 'lead', '', '', 0, 1, '2027-01-02', '')")
    assert midturn("password", "Lead", typed="a new passphrase\n" * 2).returncode == 0
    assert midturn("backup", tmp_path / "copy.sqlite3").returncode == 0
    with closing(sqlite3.connect(tmp_path / "copy.sqlite3")) as copy:
        (stored,) = copy.execute("SELECT password FROM auth_user").fetchone()
    assert PBKDF2PasswordHasher().verify("a new passphrase", stored)


def test_a_backup_never_overwrites_a_file(midturn, tmp_path):
    (tmp_path / "kept").write_text("mine")
    assert midturn("backup", tmp_path / "kept").returncode == 2
    assert (tmp_path / "kept").read_text() == "mine"
