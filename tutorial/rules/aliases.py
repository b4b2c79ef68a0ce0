"""A Foundry deployment or a Bedrock profile need not say which model runs behind it, but a recorded reply does."""

from tutorial.rules import facts
from tutorial.rules.envelope import Envelope
from tutorial.rules.values import as_text, dig

FAST = "-fast"  # on Foundry, a deployment of `<model>-fast` sets the speed


def is_alias(name: str, platform: str) -> bool:
    return (platform == "foundry" or name.startswith("arn:")) and facts.find_model(name.removesuffix(FAST)) is None


def alias_in(envelope: Envelope, platform: str) -> str | None:
    name = as_text(envelope.body.get("model"))
    return name if is_alias(name, platform) else None


class Aliases(dict[str, facts.Model | None]):
    """The model behind each. None if its replies name several, as after an upgrade."""

    def note(self, envelope: Envelope, platform: str) -> None:
        named = as_text(dig(envelope.recording and envelope.recording.response, "model"))
        if named and (alias := alias_in(envelope, platform)) and named != alias:
            model = facts.find_model(named)
            self[alias] = model if self.get(alias, model) is model else None
