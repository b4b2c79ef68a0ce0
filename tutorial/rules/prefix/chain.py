"""The messages before a thinking block, as the prefix check reads them: a chain of links that requests share."""

from collections.abc import Iterator
from typing import NamedTuple

from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.prompt import Head


class Summary(NamedTuple):
    """An on-demand compaction that a chain passes through."""

    signature: str
    path: str
    head: Head | None  # of the compaction request; None when we never saw it
    keeps_thinking: bool  # the model and the first kept message allow it


class Notes(NamedTuple):
    """What a chain holds besides its content. Most links share their parent's."""

    summaries: tuple[Summary, ...] = ()
    latest: "Link | None" = None  # the nearest link that names a tool
    urls: int = 0  # a digest of the files sent by URL
    doubts: int = 0  # a digest of the details that the check may or may not compare


class Link:
    __slots__ = ("depth", "digest", "fingerprint", "notes", "parent", "path")

    def __init__(self, parent: "Link | None", fingerprint: Fingerprint, path: str) -> None:
        self.parent = parent
        self.fingerprint = fingerprint
        self.path = path
        self.depth: int = parent.depth + 1 if parent else 0
        self.digest: int = hash((parent.digest, fingerprint.loose)) if parent else 0
        self.notes: Notes = parent.notes if parent else Notes()

    def then(self, fingerprint: Fingerprint, path: str) -> "Link":
        link = Link(self, fingerprint, path)
        if fingerprint.references:
            # A twin holds the older notes, so that no link refers to itself.
            link.notes = self.notes._replace(latest=Link(self, fingerprint, path))
        if fingerprint.urls:
            link.notes = link.notes._replace(urls=hash((self.notes.urls, *fingerprint.urls)))
        if fingerprint.doubts:
            link.notes = link.notes._replace(doubts=hash((self.notes.doubts, fingerprint.doubts)))
        return link

    def past(self, fingerprint: Fingerprint) -> "Link":
        """After a block that is no link of the chain, since the check may skip it."""
        link = Link(self.parent, self.fingerprint, self.path)
        link.notes = self.notes._replace(doubts=hash((self.notes.doubts, fingerprint.doubts)))
        return link

    def through(self, summary: Summary) -> "Link":
        link = Link(self.parent, self.fingerprint, self.path)
        link.notes = self.notes._replace(summaries=(*self.notes.summaries, summary))
        return link

    def back_to(self, depth: int) -> "Link":
        link = self
        while link.parent and link.depth > depth:
            link = link.parent
        return link

    def passes(self, other: "Link") -> bool:
        """Whether this chain begins with all the content of the other."""
        return self.back_to(other.depth).digest == other.digest

    def since(self, depth: int) -> list["Link"]:
        """The links deeper than `depth`, oldest first."""
        links, link = [], self
        while link.parent and link.depth > depth:
            links.append(link)
            link = link.parent
        return links[::-1]

    def naming_tools(self) -> Iterator["Link"]:
        """The links that name a tool, newest first."""
        link = self.notes.latest
        while link:
            yield link
            link = link.notes.latest


START = Link(None, Fingerprint({}, ""), "")
