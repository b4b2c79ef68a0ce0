type Block = { type: string; [field: string]: unknown };
type Message = { role: string; content: string | Block[] };
type Start = Record<string, unknown>;

export class Builder {
  start: Start;
  messages: Message[] = []; // what has been sent and received
  // These wait for the next request.
  results: Block[] = [];
  words: Block[] = [];
  notices: string[] = [];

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

  request() {
    if (this.results.length || this.words.length) this.appendWaiting(); // otherwise this is a retry
    return { ...this.start, messages: this.messages };
  }

  appendWaiting() {
    this.messages.push({ role: "user", content: [...this.results, ...this.words] });
    for (const text of this.notices) this.messages.push({ role: "system", content: text });
    this.results = [];
    this.words = [];
    this.notices = [];
  }
}
