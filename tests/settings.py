"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="midturn-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("MIDTURN_")]:
    del os.environ[_name]
os.environ["MIDTURN_DATA_DIR"] = _data_dir
# A developer's DATABASE_URL may be a live one, so tests use PostgreSQL only when asked to by name.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
# Playwright's event loop runs in the thread that also queries the database.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from tutorial.settings import *  # noqa: E402, F403
from tutorial.settings import DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if not os.environ["DATABASE_URL"]:
    # On disk, so that the live server's threads each get a connection of their own.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client indexes every static file before its first request.
WHITENOISE_AUTOREFRESH = True
