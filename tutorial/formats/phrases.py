"""The words of this package, and numbers as each language writes them."""

from collections.abc import Sequence

from tutorial.words import Words

say = Words(__file__).say


def figure(number: float, lang: str, decimals: int = 0) -> str:
    spelled = f"{number:,.{decimals}f}"
    return spelled.translate(str.maketrans(",.", ".,")) if lang == "it" else spelled


def counted(key: str, count: int, lang: str) -> str:
    return say(f"count-{key}-{'one' if count == 1 else 'many'}", lang, count=figure(count, lang))


def dollars(amount: float, lang: str) -> str:
    """Without the sign. A small amount keeps more decimals."""
    return figure(amount, lang, 2 if amount >= 1 else 4)


def unestimated_note(parts: Sequence[str], lang: str) -> str:
    """What to say beside token figures; nothing if every part was estimated."""
    names = ", ".join(say(f"unestimated-{part}", lang) for part in parts)
    return names and say("unestimated", lang, parts=names)
