"""Names that one person types and others read."""

import unicodedata

JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # emoji and some scripts are spelled with them
# Unicode does not split these into a letter and an accent.
PLAIN_LETTERS = str.maketrans(
    {"æ": "ae", "ð": "d", "đ": "d", "ħ": "h", "ł": "l", "ø": "o", "œ": "oe", "þ": "th"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)


def tidy_name(typed: str) -> str:
    """One line without controls, such as those that reverse the text beside it. Empty if nothing in it can be seen."""
    letters = unicodedata.normalize("NFC", typed)
    kept = (letter for letter in letters if letter.isprintable() or letter.isspace() or letter in JOINERS)
    name = " ".join("".join(kept).split())
    return name if any(unicodedata.category(letter)[0] in "LNPS" for letter in name) else ""


def plain_name(name: str) -> str:
    """What to search and sort by: the name without its case and accents."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(PLAIN_LETTERS)
