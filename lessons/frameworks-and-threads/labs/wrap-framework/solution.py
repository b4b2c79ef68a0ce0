from dataclasses import dataclass, field

BETA = "mid-conversation-tool-changes-2026-07-01"


@dataclass
class Framework:
    """Stands for a library. Leave it as it is, and change how Builder uses it."""

    settings: dict
    window: int | None = 12  # the most messages to send, or None for all
    history: list = field(default_factory=list)

    def build(self, extra_messages=(), hidden_tools=()):
        """Both arguments apply to this request only."""
        messages = self.history
        if self.window and len(messages) > self.window:
            messages = messages[:1] + messages[1 - self.window :]
            while len(messages) > 1 and messages[1]["role"] != "assistant":
                del messages[1]
        tools = [tool for tool in self.settings["tools"] if tool["name"] not in hidden_tools]
        return {**self.settings, "tools": tools, "messages": [*messages, *extra_messages]}


class Builder:
    def __init__(self, start):
        self.framework = Framework(start, window=None)
        self.results = []
        self.words = []
        self.notices = []

    def user(self, text):
        self.words.append({"type": "text", "text": text})

    def notice(self, text):
        self.notices.append({"role": "system", "content": text})

    def tool_removed(self, name):
        removal = {"type": "tool_removal", "tool": {"type": "tool_reference", "name": name}}
        self.notices.append({"role": "system", "content": [removal]})

    def reply(self, content):
        self.framework.history.append({"role": "assistant", "content": content})

    def tool_result(self, tool_use_id, content):
        self.results.append({"type": "tool_result", "tool_use_id": tool_use_id, "content": content})

    def request(self):
        self.framework.history.append({"role": "user", "content": self.results + self.words})
        self.framework.history += self.notices
        body = self.framework.build()
        self.results, self.words, self.notices = [], [], []
        return {"headers": {"anthropic-beta": BETA}, "body": body}
