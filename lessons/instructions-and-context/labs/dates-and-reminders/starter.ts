type Block = { type: string; [field: string]: unknown };
type Message = { role: string; content: string | Block[]; clear_at?: string };
type Start = Record<string, unknown>;

export class Builder {
  start: Start;
  messages: Message[] = []; // what has been sent and received
  date = "";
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
    this.date = date;
  }

  remindOnce(text: string) {
    this.reminders.push(text);
  }

  request() {
    if (this.results.length || this.words.length) this.appendWaiting(); // otherwise this is a retry
    let system = this.start.system;
    if (this.date) system += `\nToday is ${this.date}.`;
    const reminders = this.reminders.map((text) => ({ role: "system", content: text }));
    this.reminders = [];
    return { ...this.start, system, messages: [...this.messages, ...reminders] };
  }

  appendWaiting() {
    this.messages.push({ role: "user", content: [...this.results, ...this.words] });
    for (const text of this.notices) this.messages.push({ role: "system", content: text });
    this.results = [];
    this.words = [];
    this.notices = [];
  }
}
