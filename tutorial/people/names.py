"""Names that one person types and others read."""

import unicodedata

JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # emoji and some scripts are spelled with them


def tidy_name(typed: str) -> str:
    """One line without controls, such as those that reverse the text beside it. Empty if nothing in it can be seen."""
    letters = unicodedata.normalize("NFC", typed)
    kept = (letter for letter in letters if letter.isprintable() or letter.isspace() or letter in JOINERS)
    name = " ".join("".join(kept).split())
    return name if any(unicodedata.category(letter)[0] in "LNPS" for letter in name) else ""
