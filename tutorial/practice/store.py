"""Keep, read and delete the calls of a practice URL."""

import json
import secrets
from hashlib import blake2b, sha256

from django.db import connection, transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from tutorial.builder.draft import Draft, outline_of
from tutorial.formats.packed import REFUSED
from tutorial.practice import limits
from tutorial.practice.models import Call, Endpoint
from tutorial.rules.cache.digest import NAME_SIZE
from tutorial.rules.values import Json, JsonObject, as_list, dig
from tutorial.simulate.answer import Answer

_DIGEST_SIZE = 8
_JOURNAL_PATIENCE = 100  # milliseconds
_ascii_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class FullError(Exception):
    """The URL holds as many calls, or as much text, as it may."""


class ContinuedError(Exception):
    """Another call continued the same reply while this one was being checked."""


def open_endpoint(platform: str) -> tuple[str, Endpoint]:
    """A new endpoint and its secret, which is not stored."""
    secret = secrets.token_urlsafe(18)
    expires_at = timezone.now() + limits.LIFETIME
    return secret, Endpoint.objects.create(key=_key(secret), platform=platform, expires_at=expires_at)


def named(secret: str) -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(key=_key(secret), expires_at__gt=timezone.now())


def cache_of(endpoint: Endpoint) -> set[bytes]:
    return set(_cut(endpoint.cached, NAME_SIZE))


def keep(endpoint_id: int, envelope: JsonObject, answer: Answer, **on_thread: object) -> None:
    spelled: dict[int, tuple[str, bytes]] = {}

    def spell(value: Json) -> int:
        line = _ascii_json(value)
        spelled[id(value)] = line, blake2b(line.encode(), digest_size=_DIGEST_SIZE).digest()
        return 0

    outline_of(envelope, spell)  # ahead of the transaction, during which SQLite lets nobody vote
    with transaction.atomic():
        endpoint = Endpoint.objects.select_for_update().get(pk=endpoint_id)
        named = on_thread.get("continued_id")
        if named and endpoint.calls.filter(continued_id=named, held_until__isnull=False).exists():
            raise ContinuedError
        numbers = {digest: number for number, digest in enumerate(_cut(endpoint.line_digests, _DIGEST_SIZE), 1)}
        lines = []

        def number(value: Json) -> int:
            line, digest = spelled[id(value)]
            if digest not in numbers:
                numbers[digest] = len(numbers) + 1
                lines.append(f"\n{line}")
            return numbers[digest]

        call = Call(
            endpoint=endpoint,
            status=answer.status,
            rule="" if answer.status == 200 else answer.rules[0],
            summary=_summary_in(answer.body),
            read_tokens=dig(answer.body, "usage", "cache_read_input_tokens") or 0,
            outline=_ascii_json(outline_of(envelope if answer.status == 200 else envelope | {REFUSED: True}, number)),
            lines="".join(lines),
            **on_thread,
        )
        endpoint.size += len(call.outline) + len(call.lines) + len(lines) * _DIGEST_SIZE
        endpoint.call_count += 1
        if endpoint.size > limits.kept_bytes() or endpoint.call_count > limits.MOST_CALLS:
            raise FullError
        endpoint.version += 1
        endpoint.line_digests = b"".join(numbers)
        endpoint.cached = b"".join(cache_of(endpoint).union(answer.written))
        endpoint.save(update_fields=["size", "call_count", "version", "line_digests", "cached"])
        call.save()
    _make_room()


def packed_draft(platform: str, outlines: list[str], lines: list[str]) -> str:
    """The text that `Draft.unpack` reads."""
    return f'{{"platform":"{platform}","requests":[{",".join(outlines)}]}}{"".join(lines)}'


def compaction_request(endpoint: Endpoint, summary: str) -> JsonObject | None:
    """The call that was answered with this summary."""
    if not summary.isascii() or not summary.isprintable():
        return None
    asked = endpoint.calls.filter(summary=summary).order_by("pk").values("pk")[:1]
    # One statement, so that a clearing cannot come between the call and its lines.
    rows = list(endpoint.calls.filter(pk__lte=asked).order_by("pk").values_list("outline", "lines"))
    if not rows:
        return None
    return Draft.unpack(packed_draft(endpoint.platform, [rows[-1][0]], [lines for _, lines in rows])).requests[0]


def clear(endpoint_id: int) -> None:
    with transaction.atomic():
        emptied = {"size": 0, "call_count": 0, "line_digests": b"", "cached": b""}
        Endpoint.objects.filter(pk=endpoint_id).update(version=F("version") + 1, **emptied)
        deleted, _ = Call.objects.filter(endpoint=endpoint_id).delete()
    if deleted:
        _empty_the_journal()


def purge() -> None:
    """Delete the URLs whose time is up, with their calls."""
    expired = Endpoint.objects.filter(expires_at__lte=timezone.now())
    if expired.exists():
        expired.only("pk").delete()
    _empty_the_journal()  # also of what a reader kept there after a clearing


def _make_room() -> None:
    """Past the server's total, the URL that holds most loses its calls, so that nobody can lock the others out."""
    holding = Endpoint.objects.filter(size__gt=0)
    while holding.aggregate(total=Sum("size", default=0))["total"] > limits.MOST_BYTES:
        for largest in holding.order_by("-size").values_list("pk", flat=True)[:1]:
            clear(largest)


def _empty_the_journal() -> None:
    """SQLite's write-ahead log would hold on to what was deleted.

    Emptying it waits for every reader, and no vote can be written meanwhile. So it soon gives up until the next sweep.
    """
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute(f"PRAGMA busy_timeout={_JOURNAL_PATIENCE}")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout={usual}")


def _summary_in(reply: JsonObject) -> str:
    return next(
        (block.get("signature", "") for block in as_list(reply.get("content")) if block["type"] == "compaction"), ""
    )


def _key(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _cut(joined: bytes | memoryview, size: int) -> list[bytes]:
    whole = bytes(joined)
    return [whole[start : start + size] for start in range(0, len(whole), size)]
