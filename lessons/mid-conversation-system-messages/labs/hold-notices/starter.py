class Builder:
    def __init__(self, start):
        self.start = start
        self.messages = []

    def user(self, text):
        self.messages.append({"role": "user", "content": text})

    def notice(self, text):
        self.messages.append({"role": "system", "content": text})

    def reply(self, content):
        self.messages.append({"role": "assistant", "content": content})

    def tool_result(self, tool_use_id, content):
        result = {"type": "tool_result", "tool_use_id": tool_use_id, "content": content}
        self.messages.append({"role": "user", "content": [result]})

    def request(self):
        return {**self.start, "messages": self.messages}
