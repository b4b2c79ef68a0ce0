type Block = { type: string; [field: string]: unknown };
type Message = { role: string; content: string | Block[]; clear_at?: string };
type Start = Record<string, unknown>;

const BETAS = ["mid-conversation-system-clear-at-2026-08-21"];

export class Builder {
  start: Start;
  messages: Message[] = []; // what has been sent and received
  // These wait for the next request.
  results: Block[] = [];
  words: Block[] = [];
  notices: string[] = [];
  reminders: string[] = [];

  constructor(start: Start) {
    this.start = start;
  }

  user(text: string) {
    this.words.push({ type: "text", text });
  }

  notice(text: string) {
    this.notices.push(text);
  }

  reply(content: Block[]) {
    this.messages.push({ role: "assistant", content });
  }

  toolResult(toolUseId: string, content: string) {
    this.results.push({ type: "tool_result", tool_use_id: toolUseId, content });
  }

  dateChanged(date: string) {
    this.notice(`Today is ${date}.`);
  }

  remindOnce(text: string) {
    this.reminders.push(text);
  }

  pageFetched(url: string, text: string) {
    this.notice(`Here is the page at ${url}: ${text}`);
  }

  request() {
    if (this.results.length || this.words.length) this.appendWaiting(); // otherwise this is a retry
    const body = { ...this.start, messages: this.messages };
    return { headers: { "anthropic-beta": BETAS.join(",") }, body };
  }

  appendWaiting() {
    this.messages.push({ role: "user", content: [...this.results, ...this.words] });
    for (const text of this.notices) this.messages.push({ role: "system", content: text });
    for (const text of this.reminders) {
      this.messages.push({ role: "system", content: text, clear_at: "next_user_message" });
    }
    this.results = [];
    this.words = [];
    this.notices = [];
    this.reminders = [];
  }
}
