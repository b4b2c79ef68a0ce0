"""Unlike the solutions, it keeps a log of events, renders every request from it, and wraps and joins its texts."""

import json

BETAS = ["mid-conversation-system-clear-at-2026-08-21", "inline-tools-2026-09-15", "compact-2026-09-04"]


def text(words):
    return {"type": "text", "text": words}


def result(call_id, words):
    return {"type": "tool_result", "tool_use_id": call_id, "content": [text(json.dumps({"output": words}))]}


def recorder(kind):
    return lambda self, *args: self.log.append([kind, *args])


class Builder:
    user, reply, tool_result = recorder("user"), recorder("reply"), recorder("result")
    notice = released = date_changed = recorder("notice")
    remind_once, page_fetched = recorder("reminder"), recorder("page")
    tool_added, tool_removed, summary_ready = recorder("add"), recorder("remove"), recorder("summary")

    def __init__(self, start):
        self.log = [["start", start]]

    def save(self):
        return json.dumps(self.log, indent=1)

    def load(self, saved):
        self.log = json.loads(saved)

    def request(self):
        self.log.append(["request"])
        return self.render()

    def summary_request(self):
        self.log.append(["summarise"])
        return self.render() | {"compaction": {"type": "summarize"}}

    def render(self):
        messages, waiting, covered = [], [], 0
        for number, (kind, *args) in enumerate(json.loads(self.save())):
            if kind == "reply":
                messages += [{"role": "assistant", "content": [block]} for block in args[0]]
            elif kind == "request":
                messages += turn(waiting)
                waiting = []
            elif kind == "summarise":
                covered = len(messages)
            elif kind == "summary":
                messages[:covered] = [{"role": "assistant", "content": args}]
                waiting = [event for event in waiting if event[0] != "notice"]
                waiting += [event for event in self.log[:number] if event[0] == "notice"]
            else:
                waiting.append([kind, *args])
        for message in [each for each in messages if each["role"] == "user"][-2:]:
            message["content"][-1]["cache_control"] = {"type": "ephemeral", "ttl": "1h"}
        start = {name: value for name, value in self.log[0][1].items() if name != "cache_control"}
        return start | {"messages": messages, "betas": BETAS}


def turn(events):
    def of(wanted):
        return [args for kind, *args in events if kind == wanted]

    messages = [{"role": "user", "content": [result(*args)]} for args in reversed(of("result"))]
    if of("user"):
        messages.append(
            {"role": "user", "content": [text("\n".join(f"<user>{args[0]}</user>" for args in of("user")))]}
        )
    if pages := {f"own_{url.rpartition('/')[2]}": (url, words) for url, words in of("page")}:
        calls = [{"type": "tool_use", "id": id, "name": "fetch_page", "input": {"url": pages[id][0]}} for id in pages]
        messages.append({"role": "assistant", "content": [text("I will fetch this."), *calls]})
        messages.append({"role": "user", "content": [result(id, pages[id][1]) for id in pages]})
    if of("reminder"):
        reminders = [text(args[0]) for args in of("reminder")]
        messages.append({"role": "system", "content": reminders, "clear_at": "next_user_message"})
    blocks = [text("Updates: " + " ".join(args[0] for args in of("notice")))] if of("notice") else []
    for kind, *args in events:
        if kind == "add":
            blocks.append({"type": "tool_addition", "tool": {"type": "tool_definition", "definition": args[0]}})
        elif kind == "remove":
            blocks.append({"type": "tool_removal", "tool": {"type": "tool_reference", "name": args[0]}})
    return messages + [{"role": "system", "content": blocks}] * bool(blocks)


def forward(request):
    """It edits its argument, sends its key another way, and puts the policy in the first message."""
    del request["headers"]["x-api-key"]
    request["headers"] = {name.title(): value for name, value in request["headers"].items()}
    request["headers"]["Authorization"] = "Bearer the-gateway-key"
    request["body"]["metadata"] = {"user_id": "team-7"}
    request["body"]["messages"][0]["content"].insert(0, text("Follow the security policy."))
    return request
