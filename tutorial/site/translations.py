"""Keep each app's catalogues in step with its code and templates, with no system gettext."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from tutorial.folders import CONTENT_DIR, PACKAGE_DIR
from tutorial.words import LANGUAGES

TRANSLATED = LANGUAGES[1:]  # the interface is written in the first
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}
METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
OPTIONS = {"**.html": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
HEADER = rb"""# Midturn's interface. The translations are model-written.
msgid ""
msgstr ""
"Project-Id-Version: Midturn 1\n"
"Report-Msgid-Bugs-To: \n"
"Last-Translator: \n"
"Language-Team: \n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"
"""


def po_path(app: str, lang: str) -> Path:
    return PACKAGE_DIR / app / "locale" / lang / "LC_MESSAGES" / "django.po"


def stored_catalogue(app: str, lang: str) -> Catalog:
    if not po_path(app, lang).exists():
        return read_po(BytesIO(HEADER), locale=lang)
    with po_path(app, lang).open("rb") as file:
        return read_po(file, locale=lang)


def current_catalogue(app: str, lang: str) -> Catalog:
    """The stored translations of exactly the words that the app uses today."""
    template = Catalog()
    for folder in (PACKAGE_DIR / app, CONTENT_DIR / "templates" / app):
        for _, _, words, _, context in extract_from_dir(folder, METHODS, OPTIONS, KEYWORDS):
            template.add(words, context=context)
    catalogue = stored_catalogue(app, lang)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def untranslated(catalogue: Catalog) -> Iterator[str]:
    for message in catalogue:
        forms = [message.string] if isinstance(message.string, str) else message.string or [""]
        if message.id and (message.fuzzy or not all(forms)):
            yield str(message.id)


def compiled(catalogue: Catalog) -> bytes:
    buffer = BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def save(app: str, lang: str, catalogue: Catalog) -> None:
    path = po_path(app, lang)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, sort_output=True, ignore_obsolete=True)
    path.with_suffix(".mo").write_bytes(compiled(stored_catalogue(app, lang)))
