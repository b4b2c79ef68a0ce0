"""The messages before a thinking block, as the prefix check reads them: a chain of links that requests share."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tutorial.rules.blocks import Block
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.prompt import NO_PART, Head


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
    """Made only by extending START. It has no `__init__`, since a log makes one for every block and the call shows."""

    __slots__ = ("block", "depth", "digest", "fingerprint", "notes", "parent")

    parent: "Link"  # START is its own
    fingerprint: Fingerprint
    block: Block
    depth: int
    digest: int
    notes: Notes

    def then(self, fingerprint: Fingerprint, block: Block) -> "Link":
        link = Link()
        link.parent, link.fingerprint, link.block = self, fingerprint, block
        link.depth, link.digest, link.notes = self.depth + 1, hash((self.digest, fingerprint.loose)), self.notes
        if fingerprint.references:  # the twin refers to the first, so that no link refers to itself
            link = link._noting(latest=link)
        if fingerprint.urls:
            link = link._noting(urls=hash((self.notes.urls, *fingerprint.urls)))
        return link.past(fingerprint) if fingerprint.doubts else link

    def past(self, fingerprint: Fingerprint) -> "Link":
        """After a block that is no link of the chain, since the check may skip it."""
        return self._noting(doubts=hash((self.notes.doubts, fingerprint.doubts)))

    def through(self, summary: Summary) -> "Link":
        return self._noting(summaries=(*self.notes.summaries, summary))

    def _noting(self, **notes: Any) -> "Link":
        """A twin with other notes."""
        link = Link()
        link.parent, link.fingerprint, link.block = self.parent, self.fingerprint, self.block
        link.depth, link.digest, link.notes = self.depth, self.digest, self.notes._replace(**notes)
        return link

    def passes(self, other: "Link") -> bool:
        """Whether this chain begins with all the content of the other."""
        link = self
        while link.depth > other.depth:
            link = link.parent
        return link.digest == other.digest

    def since(self, depth: int) -> list["Link"]:
        """The links deeper than `depth`, oldest first."""
        links, link = [], self
        while link.depth > depth:
            links.append(link)
            link = link.parent
        return links[::-1]

    def naming_tools(self) -> Iterator["Link"]:
        """The links that name a tool, newest first."""
        link = self.notes.latest
        while link:
            yield link
            link = link.notes.latest


START = Link()
START.parent, START.fingerprint, START.block = START, *NO_PART
START.depth, START.digest, START.notes = 0, 0, Notes()
