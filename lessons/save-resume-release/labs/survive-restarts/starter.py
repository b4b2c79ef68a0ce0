import json

BETAS = ["mid-conversation-system-clear-at-2026-08-21", "inline-tools-2026-09-15", "compact-2026-09-04"]


class Builder:
    def __init__(self, start):
        self.start = start
        self.messages = []  # what has been sent and received
        self.pages_sent = 0
        self.standing = []  # every notice so far
        self.summarised = 0  # how many messages the requested summary covers
        # These wait for the next request.
        self.results = []
        self.words = []
        self.notices = []
        self.reminders = []
        self.pages = []
        self.tool_changes = []

    def user(self, text):
        self.words.append({"type": "text", "text": text})

    def notice(self, text):
        self.notices.append(text)
        self.standing.append(text)

    def reply(self, content):
        self.messages.append({"role": "assistant", "content": content})

    def tool_result(self, tool_use_id, content):
        self.results.append({"type": "tool_result", "tool_use_id": tool_use_id, "content": content})

    def date_changed(self, date):
        self.notice(f"Today is {date}.")

    def remind_once(self, text):
        self.reminders.append(text)

    def page_fetched(self, url, text):
        self.pages.append({"url": url, "text": text})

    def tool_added(self, tool):
        definition = {"type": "tool_definition", "definition": tool}
        self.tool_changes.append({"type": "tool_addition", "tool": definition})

    def tool_removed(self, name):
        reference = {"type": "tool_reference", "name": name}
        self.tool_changes.append({"type": "tool_removal", "tool": reference})

    def summary_request(self):
        self.summarised = len(self.messages)
        return self.with_headers({**self.start, "messages": self.messages, "compaction": {"type": "summarize"}})

    def summary_ready(self, block):
        kept = self.messages[self.summarised :]
        self.messages = [{"role": "assistant", "content": [block]}, *kept]
        self.notices = list(self.standing)  # summarised system messages stop applying

    def save(self):
        return json.dumps(self.messages)

    def load(self, saved):
        self.messages = json.loads(saved)

    def released(self, text):
        pass  # the new `start` has the new prompt

    def request(self):
        if self.results or self.words:  # otherwise this is a retry
            self.append_waiting()
        return self.with_headers({**self.start, "messages": self.messages})

    def with_headers(self, body):
        return {"headers": {"anthropic-beta": ",".join(BETAS)}, "body": body}

    def append_waiting(self):
        self.messages.append({"role": "user", "content": self.results + self.words})
        for page in self.pages:
            self.append_page(page)
        for text in self.notices:
            self.messages.append({"role": "system", "content": text})
        if self.tool_changes:
            self.messages.append({"role": "system", "content": self.tool_changes})
        for text in self.reminders:
            self.messages.append({"role": "system", "content": text, "clear_at": "next_user_message"})
        self.results, self.words, self.notices = [], [], []
        self.reminders, self.pages, self.tool_changes = [], [], []

    def append_page(self, page):
        self.pages_sent += 1
        call_id = f"page_{self.pages_sent}"
        call = {"type": "tool_use", "id": call_id, "name": "fetch_page", "input": {"url": page["url"]}}
        result = {"type": "tool_result", "tool_use_id": call_id, "content": page["text"]}
        self.messages.append({"role": "assistant", "content": [call]})
        self.messages.append({"role": "user", "content": [result]})
