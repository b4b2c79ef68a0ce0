"""Pasted text or a file -> requests. The way back is `tutorial.formats.write`."""

from tutorial.formats.envelope import Request
from tutorial.formats.errors import ReadError
from tutorial.formats.files import open_paths
from tutorial.formats.reader import Log, read, read_file

__all__ = ["Log", "ReadError", "Request", "open_paths", "read", "read_file"]
