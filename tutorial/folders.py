"""Where the package and its content are, in a checkout or an installation."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries the lessons, templates and static files inside the package; a checkout keeps them beside it.
CONTENT_DIR = PACKAGE_DIR / "_bundled" if (PACKAGE_DIR / "_bundled").is_dir() else PACKAGE_DIR.parent
