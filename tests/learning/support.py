"""Finding things in the course, and filling in its forms, without depending on its wording."""

from tutorial.course import load_course
from tutorial.learning.outline import steps

PARTIAL = {"HX-Request": "true", "HX-Request-Type": "partial"}


def first_lesson():
    return load_course().lessons[0]


def find_part(kind):
    """The first part of this kind in the course, with its step."""
    return next(
        (step, part)
        for lesson in load_course().lessons
        for step in steps(lesson)
        for part in step.page.parts("en")
        if part.kind == kind
    )


def naming(item):
    return {"item": item.id, "version": item.content_hash}


def tokens_for(question, seed, right):
    """The tokens of a right or a wrong answer, in the order in which to pick them."""
    shown = question.present(seed)
    token_of = {option: token for token, option in shown.ids.items()}
    if question.kind == "order":
        return [token_of[piece] for piece in question.key] if right else list(shown.ids)
    keys = question.key if question.kind == "predict" else {"answer": question.key}
    return [
        next(choice.token for choice in group.choices if (shown.ids[choice.token] == keys[group.name]) == right)
        for group in shown.groups
    ]


def answering(question, right=True, seed=5):
    """What the browser would send."""
    tokens = tokens_for(question, seed, right)
    if question.kind == "order":
        fields = {f"place-{token}": place for place, token in enumerate(tokens, 1)}
    else:
        fields = {group.name: token for group, token in zip(question.present(seed).groups, tokens, strict=True)}
    return {**naming(question), "seed": seed, **fields}
