"""A URL's calls are kept as the lines of a sandbox draft, so a message is stored once however often it is resent.

All of it is ASCII JSON: NUL and lone surrogates, which a database may refuse, stay escaped.
"""

from django.db import models


class Endpoint(models.Model):
    left_out_of_backups = True

    key = models.CharField(max_length=64, unique=True)  # a hash of the URL's secret
    platform = models.CharField(max_length=32)
    expires_at = models.DateTimeField(db_index=True)
    version = models.PositiveIntegerField(default=0)  # grows with each call and each clearing
    call_count = models.PositiveIntegerField(default=0)
    size = models.PositiveIntegerField(default=0, db_index=True)
    line_digests = models.BinaryField(default=b"")  # of every line kept, in order
    cached = models.BinaryField(default=b"")  # the names of the simulated cache's entries

    def __str__(self) -> str:
        return f"practice URL {self.pk}"


class Call(models.Model):
    left_out_of_backups = True

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="calls")
    status = models.PositiveSmallIntegerField()
    rule = models.CharField(max_length=64, blank=True)  # why it was refused
    summary = models.CharField(max_length=64, blank=True)  # the signature of the summary that it was answered with
    read_tokens = models.PositiveIntegerField()
    # Of an answered call on a thread: its reply's id, the one that it named, and how long it can be continued.
    reply_id = models.CharField(max_length=64, blank=True, default="")
    continued_id = models.CharField(max_length=64, blank=True, default="")
    held_until = models.DateTimeField(null=True)
    outline = models.TextField()
    lines = models.TextField(blank=True)  # those that no earlier call had, each after a line break

    def __str__(self) -> str:
        return f"practice call {self.pk}"
