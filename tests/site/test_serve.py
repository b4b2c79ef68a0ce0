import os
import re
import socket
import sqlite3
import stat
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request

import pytest

from tests.server import MIDTURN, free_port, open_url, running_server

ROOT = Path(__file__).parents[2]


def failed_start(folder, *options, **environment):
    variables = {**os.environ, "MIDTURN_DATA_DIR": str(folder), "DATABASE_URL": "", **environment}
    result = subprocess.run([*MIDTURN, "serve", *options], env=variables, capture_output=True, text=True, timeout=90)
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    return line


def test_a_first_start_makes_its_data_and_prints_the_address(tmp_path):
    with running_server(tmp_path) as server:
        assert open_url(server.url).url == f"{server.url}/en/"
        with pytest.raises(HTTPError, match="400"):
            open_url(Request(f"{server.url}/en/", headers={"Host": "elsewhere.test"}))
    assert f"Midturn is at {server.url}/" in server.log.read_text()
    assert stat.S_IMODE((tmp_path / "data" / "secret-key").stat().st_mode) == 0o600
    assert not (tmp_path / "data" / "backups").exists()


def test_an_older_database_is_backed_up_before_it_is_migrated(tmp_path):
    variables = {**os.environ, "MIDTURN_DATA_DIR": str(tmp_path / "data"), "DATABASE_URL": ""}
    older = [sys.executable, "-m", "django", "migrate", "sessions", "--settings", "tutorial.settings", "--skip-checks"]
    subprocess.run(older, env=variables, check=True, capture_output=True)
    key = (tmp_path / "data" / "secret-key").read_text()
    with running_server(tmp_path):
        (backup,) = (tmp_path / "data" / "backups").glob("*.sqlite3")
    with closing(sqlite3.connect(backup)) as database:
        assert database.execute("SELECT app FROM django_migrations").fetchall() == [("sessions",)]
    assert (tmp_path / "data" / "secret-key").read_text() == key


def test_a_busy_port_gets_a_one_line_remedy(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as busy:
        port = busy.getsockname()[1]
        assert f"--port {port + 1}" in failed_start(tmp_path, "--port", str(port))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MIDTURN_DATA_DIR", "/dev/null/data"),
        ("MIDTURN_PUBLIC_URL", "learn.example.com"),
        ("MIDTURN_PASTE_LIMIT_MB", "plenty"),
        ("MIDTURN_CHECK_SECONDS", "0"),
        ("MIDTURN_CHECK_MEMORY_MB", "1"),
        ("DATABASE_URL", "not-a-url"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(tmp_path, name, value):
    assert name in failed_start(tmp_path, "--port", str(free_port()), **{name: value})


def test_a_missing_venv_module_gets_a_one_line_remedy(tmp_path):
    (tmp_path / "manage.py").write_bytes((ROOT / "manage.py").read_bytes())
    (tmp_path / "ensurepip.py").write_text("raise ImportError")
    result = subprocess.run([sys.executable, tmp_path / "manage.py"], capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert "apt install python3-venv" in line


def test_the_wheel_serves_the_site_from_its_own_files(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    footer = tmp_path / "installed/tutorial/_bundled/templates/site/base.html"
    footer.write_text(footer.read_text().replace("</body>", "from the wheel</body>"))
    with running_server(tmp_path, PYTHONPATH=str(tmp_path / "installed")) as server:
        page = open_url(f"{server.url}/it/lessons/mid-conversation-system-messages/").read().decode()
        stylesheet = page.split('rel="stylesheet" href="')[1].split('"')[0]
        assert open_url(server.url + stylesheet).read() == (ROOT / "static/css/base.css").read_bytes()
        lab = open_url(server.url + re.search(r'href="([^"]*/labs/.*?)"', page)[1]).read().decode()
        for address in ("/labs/worker.js", *re.findall(r'"url": "(.*?)"', lab)):
            assert open_url(server.url + address).read()
    assert "pyodide.asm.wasm" in lab
    assert "from the wheel" in page
    assert "Vai al contenuto" in page


def test_the_deployment_check_passes_behind_https(tmp_path):
    variables = {**os.environ, "MIDTURN_DATA_DIR": str(tmp_path), "MIDTURN_PUBLIC_URL": "https://learn.example.com"}
    check = [sys.executable, "-m", "django", "check", "--deploy", "--tag", "security", "--fail-level", "WARNING"]
    result = subprocess.run([*check, "--settings", "tutorial.settings"], env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
