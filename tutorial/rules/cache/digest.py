"""Names for a request's cacheable prefixes that are the same in every process, so that they can be stored."""

from hashlib import blake2b

from tutorial.rules.blocks import is_threshold_summary
from tutorial.rules.cache.layout import Layout
from tutorial.rules.identical import exact_key

NAME_SIZE = 8


def prefix_names(layout: Layout) -> dict[int, bytes]:
    """By the key that each prefix has in this process."""
    names, name = {}, b""
    for level in layout:
        # Web search is the one setting that holds keys of this process.
        settings = {key: len(value) if key == "web_search" else value for key, value in level.settings.items()}
        name = root = _then(name, ascii(settings))
        digests = level.steps.digests
        for index, (fingerprint, block) in enumerate(level.steps.parts):
            if index and digests[index] != digests[index - 1]:
                name = _then(root if is_threshold_summary(block) else name, (fingerprint.role, fingerprint.strict))
            names[level.key(index)] = name
    return names


def _then(name: bytes, value: object) -> bytes:
    return blake2b(name + exact_key(value), digest_size=NAME_SIZE).digest()
