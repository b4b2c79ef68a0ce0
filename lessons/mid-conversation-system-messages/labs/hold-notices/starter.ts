type Block = { type: string; [field: string]: unknown };
type Message = { role: string; content: string | Block[] };
type Start = Record<string, unknown>;

export class Builder {
  start: Start;
  messages: Message[] = [];

  constructor(start: Start) {
    this.start = start;
  }

  user(text: string) {
    this.messages.push({ role: "user", content: text });
  }

  notice(text: string) {
    this.messages.push({ role: "system", content: text });
  }

  reply(content: Block[]) {
    this.messages.push({ role: "assistant", content });
  }

  toolResult(toolUseId: string, content: string) {
    const result = { type: "tool_result", tool_use_id: toolUseId, content };
    this.messages.push({ role: "user", content: [result] });
  }

  request() {
    return { ...this.start, messages: this.messages };
  }
}
