"""What the command, the JSON API and the test helper say, as (English, Italian). The rules bring their own words."""

LANGUAGES = ("en", "it")

_PHRASES = {
    "request": ("request {numbers}", "richiesta {numbers}"),
    "requests": ("requests {numbers}", "richieste {numbers}"),
    "conversation": ("conversation {name}", "conversazione {name}"),
    "conversations": (
        "{requests} requests in {conversations} conversations.",
        "{requests} richieste in {conversations} conversazioni.",
    ),
    "skipped": ("skipped", "saltata"),
    "accepted": ("accepted", "accettata"),
    "rejected": ("rejected", "rifiutata"),
    "uncertain": ("uncertain", "incerta"),
    "thinking-lost": ("thinking lost", "ragionamento perso"),
    "cache-lost": ("cache lost", "cache persa"),
    "advice": ("advice", "consiglio"),
    "cache off": ("not in use", "non in uso"),
    "cache cold": ("nothing to read yet", "ancora niente da leggere"),
    "cache kept": ("kept", "conservata"),
    "cache lost": ("lost", "persa"),
    "cache lost from": ("lost from {path}", "persa da {path}"),
    "thinking none": ("none sent", "nessun blocco"),
    "thinking valid": ("valid", "valido"),
    "thinking invalid": ("invalid", "non valido"),
    "thinking unreadable": ("unreadable", "illeggibile"),
    "thinking unknown": ("origin unknown", "origine sconosciuta"),
    "columns": ("Request|Verdict|Cache|Thinking", "Richiesta|Verdetto|Cache|Ragionamento"),
    "before": ("before", "prima"),
    "after": ("after", "dopo"),
    "fix": ("fix", "rimedio"),
    "example": ("for example", "per esempio"),
    "lesson": ("lesson", "lezione"),
    "rule": ("rule", "regola"),
    "again": ("again in {requests}", "si ripete: {requests}"),
    "elsewhere": ("{count} more like this, in {requests}", "altri casi simili: {count} ({requests})"),
    "tokens": (
        "Estimated input tokens: {read} read from the cache, {written} written, {uncached} uncached",
        "Token di input stimati: {read} letti dalla cache, {written} scritti, {uncached} fuori cache",
    ),
    "cost": ("Estimated input cost: ${cost}", "Costo di input stimato: {cost} $"),
    "append cost": (", or ${cost} had each edit been an append", ", oppure {cost} $ accodando invece di modificare"),
    "fixed": ("fixed", "corretto"),
    "not fixed": ("not fixed", "non corretto"),
    "unsafe": ("unsafe, not applied", "rischiosa, non applicata"),
    "ask for unsafe": (
        "`--unsafe-fixes` applies unsafe repairs too: for each fault, the first one listed. Read what it prints.",
        "`--unsafe-fixes` applica anche le correzioni rischiose: per ogni errore, la prima elencata. Rileggi tutto.",
    ),
    "nothing to fix": ("Nothing to repair.", "Niente da correggere."),
    "still fails": (
        "The printed request still fails the check:",
        "La richiesta stampata non supera ancora la verifica:",
    ),
    "token replaced": (
        "An MCP server's `authorization_token` is printed as {placeholder}. Put yours back before sending.",
        "L'`authorization_token` di un server MCP è stampato come {placeholder}. Rimetti il tuo prima dell'invio.",
    ),
    "no rule": (
        "No rule matches this error. Give the API's whole message, or run `midturn check` on the request.",
        "Nessuna regola corrisponde a questo errore. Indica il messaggio completo dell'API, oppure esegui "
        "`midturn check` sulla richiesta.",
    ),
    "outside": ("This error is outside what Midturn checks.", "Questo errore non rientra in ciò che Midturn verifica."),
    "outside: too long": (
        "The conversation no longer fits the model's context window. Compact it, or let context editing clear old tool "
        "results. If you cut turns yourself, remove the thinking from those that you keep.",
        "La conversazione non sta più nella finestra di contesto del modello. Compattala, oppure lascia che il context "
        "editing elimini i vecchi risultati. Se tagli tu dei turni, togli il ragionamento da quelli che tieni.",
    ),
    "outside: account": (
        "It concerns your key, its permissions or your billing, not the conversation.",
        "Riguarda la chiave, i suoi permessi o la fatturazione, non la conversazione.",
    ),
    "outside: busy": (
        "You hit a rate limit, or the API could not answer. Wait, then send the same request again, unchanged.",
        "Hai superato un limite di frequenza, o l'API non ha potuto rispondere. Attendi e reinvia la stessa richiesta.",
    ),
    "other rules": ("Less likely: {rules}", "Meno probabili: {rules}"),
    "cannot open": ("Cannot read this file: {reason}.", "Impossibile leggere il file: {reason}."),
    "post only": ("Send the requests to check as the body of a POST.", "Invia le richieste nel corpo di una POST."),
    "too large": (
        "This server takes up to {limit} MB. For more, run `midturn check` on the file.",
        "Questo server accetta fino a {limit} MB. Oltre, esegui `midturn check` sul file.",
    ),
    "unknown option": (
        "Unknown option. The query may hold: {options}.",
        "Opzione sconosciuta. Sono ammesse: {options}.",
    ),
    "bad option": ("`{name}` must be one of: {values}.", "`{name}` accetta solo: {values}."),
}


def say(key: str, lang: str, **values: object) -> str:
    return _PHRASES[key][LANGUAGES.index(lang)].format(**values)


def figure(number: float, lang: str, decimals: int = 0) -> str:
    spelled = f"{number:,.{decimals}f}"
    return spelled.translate(str.maketrans(",.", ".,")) if lang == "it" else spelled
