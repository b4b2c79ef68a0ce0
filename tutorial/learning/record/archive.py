"""A record as a file: gzipped JSON, so that years of answers fit the smallest upload limit."""

import gzip
import zlib
from datetime import UTC, datetime, timedelta
from io import BytesIO
from typing import Annotated
from uuid import UUID

import msgspec
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from tutorial.learning.models import Activity, Attempt, Help, Kind
from tutorial.people.models import Learner

FORMAT = "midturn-record"
VERSION = 1
MOST_ATTEMPTS = 50_000
MOST_BYTES = 32 * 1024 * 1024  # once unpacked
EARLIEST = datetime(2025, 1, 1, tzinfo=UTC)
CLOCK_DRIFT = timedelta(days=1)

_NO_NUL = r"\A[^\x00]*\Z"  # PostgreSQL cannot store one
Name = Annotated[str, msgspec.Meta(max_length=200, pattern=_NO_NUL)]
Words = Annotated[str, msgspec.Meta(pattern=_NO_NUL)]
Number = Annotated[int, msgspec.Meta(ge=0, lt=10**9)]


class ArchiveError(ValueError):
    """The file is no record that we can read. The message is for the learner."""


class Shown(msgspec.Struct, omit_defaults=True):
    seed: int | None = None
    options: list[Name] | None = None
    form: Name | None = None


class Row(msgspec.Struct):
    key: UUID
    lesson: Annotated[str, msgspec.Meta(max_length=100, pattern=_NO_NUL)]
    item: Name
    kind: Kind
    activity: Activity
    content_hash: Annotated[str, msgspec.Meta(max_length=64, pattern=_NO_NUL)]
    shown: Shown
    answer: Words | list[Name] | dict[Name, Words | Number]
    correct: bool
    help: Help
    round: Number
    created_at: Annotated[datetime, msgspec.Meta(tz=True)]


class Heading(msgspec.Struct):
    format: str
    version: int


class Archive(Heading):
    attempts: Annotated[list[Row], msgspec.Meta(max_length=MOST_ATTEMPTS)]


def pack(learner: Learner) -> bytes:
    """The file holds no token, so it gives nobody access to the record. Enrolments are listed, but never read back."""
    lessons = F("group__lessons")  # under the name that the format was released with
    archive = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": timezone.now(),
        "enrolments": list(learner.enrolments.order_by("pk").values("name", "created_at", sitting__lessons=lessons)),
        "attempts": list(learner.attempts.order_by("created_at", "pk").values(*Row.__struct_fields__)),
    }
    return gzip.compress(msgspec.json.encode(archive), compresslevel=6)


def unpack(file: bytes) -> list[Attempt]:
    """Check the whole file, and return its attempts unsaved."""
    try:
        text = _unzipped(file).decode("utf-8-sig")
        heading = msgspec.json.decode(text, type=Heading)
    except (UnicodeError, msgspec.DecodeError, RecursionError):
        heading = None
    if not heading or heading.format != FORMAT:
        raise ArchiveError(_("This is not a Midturn record. Choose the file that “Export” gave you."))
    if heading.version != VERSION:
        raise ArchiveError(_("This record comes from another version of Midturn, which this server cannot read."))
    try:
        rows = msgspec.json.decode(text, type=Archive).attempts
    except msgspec.DecodeError as error:
        raise ArchiveError(_("This record is damaged: %(where)s.") % {"where": str(error)[:200]}) from error
    latest = timezone.now() + CLOCK_DRIFT
    if not all(EARLIEST <= row.created_at <= latest for row in rows):
        raise ArchiveError(_("This record holds an answer with an impossible date."))
    return [Attempt(**msgspec.structs.asdict(row) | {"shown": msgspec.to_builtins(row.shown)}) for row in rows]


def _unzipped(file: bytes) -> bytes:
    """Some browsers unpack a download by themselves, so plain JSON is as good."""
    try:
        content = gzip.GzipFile(fileobj=BytesIO(file)).read(MOST_BYTES + 1) if file[:2] == b"\x1f\x8b" else file
    except (OSError, EOFError, zlib.error) as error:
        raise ArchiveError(_("This file is cut short or damaged. Export the record again.")) from error
    if len(content) > MOST_BYTES:
        raise ArchiveError(_("This record is too large to import."))
    return content
