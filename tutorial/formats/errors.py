"""Why some input could not be read, and the limits on what is."""

MEGABYTE = 1024 * 1024
DOCUMENT_LIMIT = 256 * MEGABYTE  # one line of a JSON Lines log, or the whole of any other input
CODE_LIMIT = 8 * MEGABYTE  # one value that is not strict JSON
DEPTH_LIMIT = 100

# No message quotes the input, which may hold a key.
_CAUSES = {
    "empty": {
        "en": "The input is empty. Give a request body, a message array or a log.",
        "it": "L'input è vuoto. Serve il corpo di una richiesta, un array di messaggi o un log.",
    },
    "cut-off": {
        "en": "The request is cut off: it ends with a bracket or a quote still open. Copy it to its end.",
        "it": "La richiesta è troncata: finisce con una parentesi o una stringa ancora aperta. Copiala fino in fondo.",
    },
    "no-start": {
        "en": "The start of the request is cut off: this bracket closes nothing. Copy it from its first bracket.",
        "it": "Manca l'inizio della richiesta: questa parentesi non chiude nulla. Copiala dalla prima parentesi.",
    },
    "elided": {
        "en": "Part of the request is elided (`...` or `[Object]`). The verdict depends on what was left out, "
        "so give the whole request.",
        "it": "Una parte della richiesta è omessa (`...` o `[Object]`). Il verdetto dipende da ciò che manca, "
        "quindi serve la richiesta intera.",
    },
    "syntax": {
        "en": "Syntax error: a comma, colon, quote or bracket is missing or out of place.",
        "it": "Errore di sintassi: una virgola, i due punti, le virgolette o una parentesi mancano o sono fuori posto.",
    },
    "computed": {
        "en": "This value comes from a variable, a call or a file that is not in the input, and code is never run. "
        "Write the value in, or print the request and give that.",
        "it": "Questo valore viene da una variabile, una chiamata o un file che non è nell'input, e il codice non "
        "viene mai eseguito. Scrivi il valore, oppure stampa la richiesta e usa quella.",
    },
    "number": {
        "en": "This number is not one that JSON can carry (`NaN`, infinite or thousands of digits long).",
        "it": "Questo numero non è rappresentabile in JSON (`NaN`, infinito o con migliaia di cifre).",
    },
    "response": {
        "en": "This is a response from the API. Give the request that you sent.",
        "it": "Questa è una risposta dell'API. Serve la richiesta che hai inviato.",
    },
    "api-error": {
        "en": "This is an error from the API. Give the request that caused it, or pass the error to `midturn explain`.",
        "it": "Questo è un errore dell'API. Serve la richiesta che lo ha causato, oppure passa l'errore a "
        "`midturn explain`.",
    },
    "no-request": {
        "en": "No request found. Give a body with `messages`, a message array, an SDK call or a curl command.",
        "it": "Nessuna richiesta trovata. Serve un corpo con `messages`, un array di messaggi, una chiamata "
        "all'SDK o un comando curl.",
    },
    "unknown-wrapper": {
        "en": "This seems to hold a request, but cut short or in a wrapper that Midturn does not know. Log each "
        'request whole, as `{"headers", "body"}`.',
        "it": "Qui sembra esserci una richiesta, ma troncata o dentro una struttura che Midturn non conosce. Registra "
        'ogni richiesta per intero, come `{"headers", "body"}`.',
    },
    "no-group": {
        "en": "No line has a value at the path given to `--group-by`. Write the path from the top of a line, as in "
        "`session.id` or `body.metadata.user_id`.",
        "it": "Nessuna riga ha un valore nel percorso indicato con `--group-by`. Scrivi il percorso dall'inizio della "
        "riga, per esempio `session.id` o `body.metadata.user_id`.",
    },
    "other-format": {
        "en": "This is {name}, not the request as the Messages API received it, so it cannot be checked. To get the "
        "real request, log the HTTP body that goes to `/v1/messages`, or point your client's base URL at a practice "
        "URL from the sandbox.",
        "it": "Formato riconosciuto: {name}. Non è la richiesta come l'ha ricevuta la Messages API, quindi non si può "
        "verificare. Per avere quella vera, registra il corpo HTTP inviato a `/v1/messages`, oppure imposta come URL "
        "di base del client un URL di prova della sandbox.",
    },
    "encoding": {
        "en": "The input is not UTF-8 or UTF-16 text. Save it as UTF-8.",
        "it": "L'input non è testo UTF-8 o UTF-16. Salvalo in UTF-8.",
    },
    "too-deep": {
        "en": f"Values are nested more than {DEPTH_LIMIT} levels deep, which is the limit.",
        "it": f"I valori sono annidati per più di {DEPTH_LIMIT} livelli, che è il limite.",
    },
    "too-large": {
        "en": f"The input is over the limit of {DOCUMENT_LIMIT // MEGABYTE} MB. "
        "A longer log must be JSON Lines, one request a line.",
        "it": f"L'input supera il limite di {DOCUMENT_LIMIT // MEGABYTE} MB. "
        "Un log più lungo deve essere in JSON Lines, una richiesta per riga.",
    },
    "code-too-large": {
        "en": f"A request written as Python or JavaScript is limited to {CODE_LIMIT // MEGABYTE} MB. Save it as JSON.",
        "it": f"Una richiesta scritta in Python o JavaScript può arrivare a {CODE_LIMIT // MEGABYTE} MB. "
        "Salvala in JSON.",
    },
}
_FORMATS = {
    "openai-chat": {"en": "the OpenAI Chat Completions format", "it": "OpenAI Chat Completions"},
    "openai-responses": {"en": "the OpenAI Responses format", "it": "OpenAI Responses"},
    "converse": {"en": "the Bedrock Converse format", "it": "Bedrock Converse"},
    "gemini": {"en": "the Gemini format", "it": "Gemini"},
    "litellm": {"en": "a LiteLLM log or call", "it": "log o chiamata di LiteLLM"},
    "langchain": {"en": "a LangChain call or its messages", "it": "chiamata o messaggi di LangChain"},
    "langfuse": {"en": "a Langfuse export", "it": "esportazione di Langfuse"},
    "langsmith": {"en": "a LangSmith run", "it": "esecuzione di LangSmith"},
    "opentelemetry": {"en": "an OpenTelemetry span", "it": "span di OpenTelemetry"},
    "claude-code": {"en": "a Claude Code transcript", "it": "trascrizione di Claude Code"},
    "vercel": {"en": "a call to the Vercel AI SDK", "it": "chiamata al Vercel AI SDK"},
    "go": {"en": "a call to the Go SDK", "it": "chiamata all'SDK Go"},
    "java": {"en": "a call to the Java SDK", "it": "chiamata all'SDK Java"},
    "typescript-log": {
        "en": "the TypeScript SDK's debug log, which leaves the messages out",
        "it": "log di debug dell'SDK TypeScript, che omette i messaggi",
    },
}
_BEDROCK = {
    "en": " On Bedrock, that is the body of an InvokeModel call.",
    "it": " Su Bedrock è il corpo di una chiamata InvokeModel.",
}
_PLACE = {"en": "Line {line}: {problem}", "it": "Riga {line}: {problem}"}


class ReadError(ValueError):
    """Input that holds no readable request. `cause` is a stable id; `line` and `column` count from 1."""

    def __init__(self, cause: str, line: int = 1, column: int | None = None, format_id: str | None = None) -> None:
        super().__init__(cause, line, column, format_id)
        self.cause, self.line, self.column, self.format_id = cause, line, column, format_id

    def problem(self, lang: str = "en") -> str:
        words = _CAUSES[self.cause][lang]
        if self.format_id is None:
            return words
        return words.format(name=_FORMATS[self.format_id][lang]) + _BEDROCK[lang] * (self.format_id == "converse")

    def message(self, lang: str = "en") -> str:
        return _PLACE[lang].format(line=self.line, problem=self.problem(lang))

    def to_dict(self, lang: str = "en") -> dict[str, object]:
        return {"cause": self.cause, "line": self.line, "message": self.message(lang)}

    def __str__(self) -> str:
        return self.message()


class ParseError(Exception):
    """A cause at an offset. Lines are counted only for the one error that is shown."""

    def __init__(self, cause: str, offset: int, format_id: str | None = None) -> None:
        self.cause, self.offset, self.format_id = cause, offset, format_id

    def located(self, text: str, first_line: int) -> ReadError:
        offset = min(self.offset, len(text.rstrip()))
        line, column = first_line + text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset)
        return ReadError(self.cause, line, column, self.format_id)
