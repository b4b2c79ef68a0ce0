type Block = { type: string; [field: string]: unknown };
type Message = { role: string; content: string | Block[]; clear_at?: string };
type Start = Record<string, unknown>;
type Page = { url: string; text: string };
type Tool = { name: string; [field: string]: unknown };

const BETAS = ["mid-conversation-system-clear-at-2026-08-21", "inline-tools-2026-09-15"];

export class Builder {
  start: Start;
  messages: Message[] = []; // what has been sent and received
  pagesSent = 0;
  // These wait for the next request.
  results: Block[] = [];
  words: Block[] = [];
  notices: string[] = [];
  reminders: string[] = [];
  pages: Page[] = [];
  toolChanges: Block[] = [];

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
    this.pages.push({ url, text });
  }

  toolAdded(tool: Tool) {
    const definition = { type: "tool_definition", definition: tool };
    this.toolChanges.push({ type: "tool_addition", tool: definition });
  }

  toolRemoved(name: string) {
    const reference = { type: "tool_reference", name };
    this.toolChanges.push({ type: "tool_removal", tool: reference });
  }

  request() {
    if (this.results.length || this.words.length) this.appendWaiting(); // otherwise this is a retry
    const body = { ...this.start, messages: this.messages };
    return { headers: { "anthropic-beta": BETAS.join(",") }, body };
  }

  appendWaiting() {
    this.messages.push({ role: "user", content: [...this.results, ...this.words] });
    for (const page of this.pages) this.appendPage(page);
    for (const text of this.notices) this.messages.push({ role: "system", content: text });
    if (this.toolChanges.length) this.messages.push({ role: "system", content: this.toolChanges });
    for (const text of this.reminders) {
      this.messages.push({ role: "system", content: text, clear_at: "next_user_message" });
    }
    this.results = [];
    this.words = [];
    this.notices = [];
    this.reminders = [];
    this.pages = [];
    this.toolChanges = [];
  }

  appendPage(page: Page) {
    this.pagesSent += 1;
    const id = `page_${this.pagesSent}`;
    const call = { type: "tool_use", id, name: "fetch_page", input: { url: page.url } };
    const result = { type: "tool_result", tool_use_id: id, content: page.text };
    this.messages.push({ role: "assistant", content: [call] });
    this.messages.push({ role: "user", content: [result] });
  }
}
