"""The interactions of a cassette in YAML, one at a time. No tag builds anything but plain data."""

from collections.abc import Iterator
from typing import IO, Any

import yaml
from yaml.composer import Composer
from yaml.constructor import SafeConstructor
from yaml.resolver import Resolver

from tutorial.formats.compression import Allowance
from tutorial.formats.errors import CODE_LIMIT, DEPTH_LIMIT, ReadError
from tutorial.formats.records import Record


def items_in(stream: IO[str], keys: tuple[str, ...], allowance: Allowance) -> Iterator[Record | ReadError]:
    """Of the lists under these keys. A damaged file gives its items up to there."""
    loader = _Loader(stream, allowance)
    try:
        while not loader.check_event(yaml.StreamEndEvent):
            if getattr(loader.get_event(), "value", None) in keys and loader.check_event(yaml.SequenceStartEvent):
                loader.get_event()
                while not loader.check_event(yaml.SequenceEndEvent):
                    loader.line = loader.peek_event().start_mark.line + 1
                    yield Record(loader.line, loader.construct_document(loader.compose_node(None, 0)))
    except ReadError:
        raise
    except UnicodeError:
        yield ReadError("encoding", loader.line)
    except (yaml.YAMLError, ValueError, LookupError, AttributeError):  # its message would quote the file
        yield ReadError("damaged-recording", loader.line)


class _Loader(Composer, SafeConstructor, Resolver):
    """Takes its events from libyaml where that is installed, which cannot compose part of a document itself."""

    def __init__(self, stream: IO[str], allowance: Allowance) -> None:
        for part in (Composer, SafeConstructor, Resolver):
            part.__init__(self)
        parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(stream)
        self.check_event, self.peek_event, self.get_event = parser.check_event, parser.peek_event, parser.get_event
        self.line = 1
        self._allowance, self._depth, self._size = allowance, 0, 0
        self._anchored: dict[str, int] = {}  # the size of each, with its own aliases written out

    def compose_node(self, parent: Any, index: Any) -> Any:
        event, before = self.peek_event(), self._size
        self._depth += 1
        if self._depth > DEPTH_LIMIT:
            raise ReadError("too-deep", self.line)
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent):
            self._size += self._anchored[str(event.anchor)]
            self._allowance.spend(self._size - before)
            if self._size - before > CODE_LIMIT:  # aliases of aliases double with each line
                raise ReadError("damaged-recording", self.line)
        else:
            self._size += 1 + len(getattr(event, "value", ""))
            if event.anchor:
                self._anchored[event.anchor] = self._size - before
        return node


def _untagged(loader: _Loader, node: yaml.Node) -> Any:
    """Python's and Ruby's own tags are read as the data that they hold."""
    if isinstance(node, yaml.MappingNode):
        return loader.construct_mapping(node, deep=True)
    return loader.construct_sequence(node, deep=True) if isinstance(node, yaml.SequenceNode) else node.value


# Ruby spells the tag of binary data its own way.
_Loader.yaml_constructors = SafeConstructor.yaml_constructors | {
    "!binary": SafeConstructor.construct_yaml_binary,
    None: _untagged,
}
