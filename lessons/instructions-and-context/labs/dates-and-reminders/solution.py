BETAS = ["mid-conversation-system-clear-at-2026-08-21"]


class Builder:
    def __init__(self, start):
        self.start = start
        self.messages = []  # what has been sent and received
        # These wait for the next request.
        self.results = []
        self.words = []
        self.notices = []
        self.reminders = []

    def user(self, text):
        self.words.append({"type": "text", "text": text})

    def notice(self, text):
        self.notices.append(text)

    def reply(self, content):
        self.messages.append({"role": "assistant", "content": content})

    def tool_result(self, tool_use_id, content):
        self.results.append({"type": "tool_result", "tool_use_id": tool_use_id, "content": content})

    def date_changed(self, date):
        self.notice(f"Today is {date}.")

    def remind_once(self, text):
        self.reminders.append(text)

    def request(self):
        if self.results or self.words:  # otherwise this is a retry
            self.append_waiting()
        body = {**self.start, "messages": self.messages}
        return {"headers": {"anthropic-beta": ",".join(BETAS)}, "body": body}

    def append_waiting(self):
        self.messages.append({"role": "user", "content": self.results + self.words})
        for text in self.notices:
            self.messages.append({"role": "system", "content": text})
        for text in self.reminders:
            self.messages.append({"role": "system", "content": text, "clear_at": "next_user_message"})
        self.results, self.words, self.notices = [], [], []
        self.reminders = []
