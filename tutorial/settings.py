"""Django's settings, drawn from the environment. docs/deployment.md lists the variables."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from csp.constants import NONCE, NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from tutorial.folders import CONTENT_DIR
from tutorial.site import environment
from tutorial.site.static_files import mark_gzipped
from tutorial.words import LANGUAGE_NAMES

DATA_DIR = environment.data_dir()
DEBUG = False
SECRET_KEY = os.environ.get("MIDTURN_SECRET_KEY") or environment.stored_secret_key(DATA_DIR)

# Addresses. `midturn serve` passes its --host on in MIDTURN_HOST.
BOUND_HOST = os.environ.get("MIDTURN_HOST", "127.0.0.1")
NETWORK_NAMES = environment.network_names(BOUND_HOST)
ALLOWED_HOSTS = [*environment.LOOPBACK_NAMES, environment.local_name(BOUND_HOST), *NETWORK_NAMES]
PUBLIC_URL = os.environ.get("MIDTURN_PUBLIC_URL", "").strip().rstrip("/")
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path or "*" in PUBLIC_URL:
        raise ImproperlyConfigured("MIDTURN_PUBLIC_URL needs a scheme and a host only, like https://learn.example.com")
    ALLOWED_HOSTS.append(environment.local_name(_public.hostname))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SECURE_COOKIES = PUBLIC_URL.startswith("https://")
if SECURE_COOKIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True

# Browsers share cookies between the ports of one host, so ours carry our name.
SESSION_COOKIE_NAME = "midturn_session"
CSRF_COOKIE_NAME = "midturn_csrf"
LANGUAGE_COOKIE_NAME = "midturn_language"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_COOKIES
CSRF_FAILURE_VIEW = "tutorial.site.views.csrf_failure"

LOGIN_URL = "people:sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF],
        "style-src": [SELF, NONCE],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# A server that others can reach takes less from each of them.
_private = environment.is_loopback(BOUND_HOST) and not PUBLIC_URL
_paste_limit_mb = environment.whole_number("MIDTURN_PASTE_LIMIT_MB", 32 if _private else 2)
PASTE_LIMIT = _paste_limit_mb * 1024 * 1024
# For one request in the pool.
CHECK_SECONDS = environment.whole_number("MIDTURN_CHECK_SECONDS", max(20, 4 * _paste_limit_mb))
CHECK_MEMORY = environment.whole_number("MIDTURN_CHECK_MEMORY_MB", max(512, 64 * _paste_limit_mb), least=128) * 1024**2
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = PASTE_LIMIT
DATA_UPLOAD_MAX_NUMBER_FILES = 1000  # a log may be a file for each request
# Django's other handler spools uploads to disk, and a paste must never land there.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "tutorial.site",
    "tutorial.people",
    "tutorial.builder",
    "tutorial.learning",
    "tutorial.practice",
    "tutorial.sandbox",
    "tutorial.teams",
    "tutorial.workshops",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "tutorial.workshops.middleware.PollMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "tutorial.site.errors.FaultMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "tutorial.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [CONTENT_DIR / "templates"],
        "OPTIONS": {
            "environment": "tutorial.site.jinja.create_environment",
            "context_processors": ["tutorial.site.jinja.page_context"],
        },
    }
]

STATIC_ROOT = CONTENT_DIR / "static"
# The tag is in the path so that modules and fonts, which refer to each other relatively, are renewed together.
STATIC_URL = f"/static/{environment.fingerprint(STATIC_ROOT)}/"
WHITENOISE_IMMUTABLE_FILE_TEST = "."
WHITENOISE_ADD_HEADERS_FUNCTION = mark_gzipped

LESSON_FOLDERS = [
    CONTENT_DIR / "lessons",
    *(
        Path(folder).expanduser().resolve()
        for folder in os.environ.get("MIDTURN_LESSONS", "").split(os.pathsep)
        if folder
    ),
]

if os.environ.get("DATABASE_URL"):
    if not os.environ["DATABASE_URL"].startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL needs a PostgreSQL address, like postgres://user:password@host/name")
    _database = dj_database_url.config()
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "midturn.sqlite3")}
_database.update({"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True})
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A deferred transaction that later writes fails at once when it meets another; an immediate one waits.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# For teams/grid.py, which keeps an entry for each member of a cohort.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 5000}}}

LANGUAGE_CODE = "en"
LANGUAGES = list(LANGUAGE_NAMES.items())
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"class": "tutorial.site.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Warnings would list every 4xx path, and some paths are private links.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
