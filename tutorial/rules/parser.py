"""Turn a log's entry into a request, redoing only what differs from the entry before it."""

from typing import NamedTuple

from tutorial.rules.envelope import BETA_HEADER, VERSION_HEADER
from tutorial.rules.history import EMPTY
from tutorial.rules.log import LogEntry, LoggedMessage
from tutorial.rules.prompt import Part, Prompt
from tutorial.rules.request import VOLATILE_FIELDS, Options, Parameters, Request, Setup
from tutorial.rules.toolbox import adds_wait_tool
from tutorial.rules.values import Json, shared_length


class Parsed(NamedTuple):
    request: Request
    prompt: Prompt
    unchanged: int  # how many leading messages are those of the request parsed before


class ParameterReader:
    """Requests with the same setup, or the same parameters, get the same object, whatever their conversation."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._setups: dict[object, Setup] = {}
        self._parameters: dict[object, Parameters] = {}

    def read(self, entry: LogEntry, *, waits: bool) -> Parameters:
        envelope, fields = entry.envelope, entry.fields
        headers = None if envelope.headers is None else tuple(envelope.headers.items())
        key = fields, headers, envelope.fragment, envelope.batched, envelope.platform, waits
        if not (found := self._parameters.get(key)):
            setup = self._setup(entry, waits)
            found = self._parameters[key] = Parameters(setup, envelope.headers, envelope.body, fields.system)
        return found

    def _setup(self, entry: LogEntry, waits: bool) -> Setup:
        envelope = entry.envelope
        headers = envelope.headers and (envelope.headers.get(BETA_HEADER), envelope.headers.get(VERSION_HEADER))
        fields = frozenset(item for item in entry.fields.keys.items() if item[0] not in VOLATILE_FIELDS)
        key = repr(headers), envelope.fragment, envelope.batched, envelope.platform, fields, waits
        if key not in self._setups:
            self._setups[key] = Setup(envelope, self._options, entry.fields.tools, adds_wait_tool=waits)
        return self._setups[key]


class Parser:
    def __init__(self, parameters: ParameterReader) -> None:
        self._parameters = parameters
        self._logged: list[LoggedMessage] = []
        self._values: list[Json] = []
        self._rows: list[list[Part]] = []
        self._history = EMPTY

    def parse(self, entry: LogEntry) -> Parsed:
        unchanged = shared_length(entry.messages, self._logged)
        new, values, rows = [], self._values[:unchanged], self._rows[:unchanged]
        for index, logged in enumerate(entry.messages[unchanged:], unchanged):
            new.append(message := logged.at(index).message)
            values.append(message.value)
            rows.append(logged.row)
        self._logged, self._values, self._rows = entry.messages, values, rows
        self._history = self._history.continued(unchanged, new)
        parameters = self._parameters.read(entry, waits=adds_wait_tool(self._history))
        body = entry.envelope.body | {"messages": self._values} if self._values else entry.envelope.body
        request = Request(parameters, body, self._history, entry.size)
        if entry.thread:
            request.thread = entry.thread
        return Parsed(request, Prompt(entry.fields.head, self._rows), unchanged)
