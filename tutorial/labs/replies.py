"""Has each reply come back as Claude gave it? A log alone cannot tell, since it never holds the original."""

from collections.abc import Hashable, Iterator

from tutorial.labs.faults import Fault, quoted
from tutorial.rules.blocks import THINKING_TYPES, Block, parse_blocks
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.request import Request
from tutorial.rules.values import JsonObject
from tutorial.simulate.signatures import SignatureFields


def _form(block: Block) -> Hashable:
    """The prefix check's own view of a block, to which markers and the spelling of JSON make no difference."""
    return Fingerprint(block.raw, "assistant").form


class Replies:
    def __init__(self) -> None:
        self._replies: list[dict[Hashable, Block]] = []
        self._signatures: set[str] = set()
        self._being_summarised: list[dict[Hashable, Block]] = []

    def note(self, content: list[JsonObject]) -> None:
        blocks = parse_blocks(content, "content")
        self._replies.append({_form(block): block for block in blocks})
        self._signatures.update(block.signature for block in blocks)

    def note_summary_request(self, request: Request) -> None:
        sent = {form for turn in _turns(request) for form, _ in turn}
        self._being_summarised = [reply for reply in self._replies if not sent.isdisjoint(reply)]

    def note_summary(self) -> None:
        self._replies = [reply for reply in self._replies if reply not in self._being_summarised]

    def faults(self, request: Request) -> Iterator[Fault]:
        turns = _turns(request)
        sent = [pair for turn in turns for pair in (*turn, (None, turn[-1][1]))]
        forms = [form for form, _ in sent]
        for reply in self._replies:
            wanted = list(reply)
            places = [forms.index(form) for form in wanted if form in forms]
            path = sent[places[0]][1].path if places else None
            if not places and len(turns) < len(self._replies):
                yield Fault("replies", "reply-missing")
            elif lost := next((block for form, block in reply.items() if form not in forms), None):
                yield _lost(lost, [block for _, block in sent], path)
            elif any(forms.count(form) > 1 for form in wanted):
                yield Fault("replies", "reply-doubled", path=path)
            elif forms[places[0] : places[0] + len(wanted)] != wanted:
                yield Fault("replies", "reply-rearranged", path=path)

    def strangers(self, request: Request) -> Iterator[Fault]:
        """Thinking that another scenario made, which shows that builders share their state."""
        for block in request.blocks_of("thinking"):
            fields = SignatureFields.read(block.signature)
            if fields and block.signature not in self._signatures:
                yield Fault("start", "shared", path=block.path)


def _turns(request: Request) -> list[list[tuple[Hashable, Block]]]:
    turns = (turn for turn in request.turns if turn.role == "assistant" and turn.blocks)
    return [[(_form(block), block) for block in turn.blocks] for turn in turns]


def _lost(block: Block, sent: list[Block], path: str | None) -> Fault:
    if block.type not in THINKING_TYPES:
        return Fault(
            "replies", "block-changed", {"type": block.type, "text": quoted(block.text or block.name, 60)}, path
        )
    for other in sent:
        same_words = block.string("thinking") and block.string("thinking") == other.string("thinking")
        if other.signature == block.signature or same_words:
            return Fault("replies", "thinking-edited", path=other.path)
    if block.type == "redacted_thinking":
        return Fault("replies", "redacted-dropped", path=path)
    return Fault("replies", "thinking-dropped" if block.string("thinking") else "empty-thinking-dropped", path=path)
