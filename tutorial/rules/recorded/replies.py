"""Compare the reply that a request sends back with the response that was recorded."""

from collections import defaultdict
from collections.abc import Hashable

from tutorial.rules.blocks import THINKING_TYPES
from tutorial.rules.change import first_difference
from tutorial.rules.conversation import Position
from tutorial.rules.log import LoggedMessage
from tutorial.rules.prompt import loose_items
from tutorial.rules.report import Finding

_MOST_ALIKE = 50  # responses to one history. Past that, a reply without a signature or a call is not compared


class Replies:
    def __init__(self) -> None:
        # By conversation, with each signature and call id, and with the history that they answer.
        self._responses: defaultdict[Hashable, dict[LoggedMessage, int]] = defaultdict(dict)

    def add(self, position: Position, response: LoggedMessage) -> None:
        for key in (position.entry.digests[-1], *_ids(response)):
            self._responses[position.conversation, key][response] = position.number

    def changes(self, position: Position) -> list[Finding]:
        """Only of the last reply: each earlier one was the last in its own time."""
        entry = position.entry
        if len(entry.last_reply) != 1:
            return []
        index = entry.last_reply.start
        reply = entry.messages[index]
        keys = _ids(reply) or [entry.digests[index]]
        responses = next(filter(None, (self._responses.get((position.conversation, key)) for key in keys)), {})
        if not responses or reply in responses or len(responses) > _MOST_ALIKE:
            return []
        sent = loose_items(reply.at(index).row)
        recorded = [response.at(index).row for response in responses]
        changes = [first_difference(loose_items(parts), sent) for parts in recorded]
        if not all(changes) or not (change := changes[-1]):
            return []
        unthinking = loose_items([part for part in recorded[-1] if part[1].type not in THINKING_TYPES])
        variant = None if first_difference(unthinking, sent) else "thinking"
        params = {"number": next(reversed(responses.values())), "variant": variant}
        return [Finding("reply-changed", "advice", change.path, params, change)]


def _ids(reply: LoggedMessage) -> list[Hashable]:
    return [*reply.signatures, *reply.message.call_ids]
