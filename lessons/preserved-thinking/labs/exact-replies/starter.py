class Builder:
    def __init__(self, start):
        self.start = start
        self.messages = []  # what has been sent and received
        # These wait for the next request.
        self.results = []
        self.words = []
        self.notices = []

    def user(self, text):
        self.words.append({"type": "text", "text": text})

    def notice(self, text):
        self.notices.append(text)

    def reply(self, content):
        thinking = [block for block in content if block.get("thinking")]
        texts = [block for block in content if block["type"] == "text"]
        calls = [block for block in content if block["type"] == "tool_use"]
        self.messages.append({"role": "assistant", "content": thinking + texts + calls})

    def tool_result(self, tool_use_id, content):
        self.results.append({"type": "tool_result", "tool_use_id": tool_use_id, "content": content})

    def request(self):
        if self.results or self.words:  # otherwise this is a retry
            self.append_waiting()
        return {**self.start, "messages": self.messages}

    def append_waiting(self):
        self.messages.append({"role": "user", "content": self.results + self.words})
        for text in self.notices:
            self.messages.append({"role": "system", "content": text})
        self.results, self.words, self.notices = [], [], []
