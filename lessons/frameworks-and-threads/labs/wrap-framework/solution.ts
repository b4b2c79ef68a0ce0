type Block = { type: string; [field: string]: unknown };
type Message = { role: string; content: string | Block[] };
type Start = { tools: { name: string }[]; [field: string]: unknown };

const BETA = "mid-conversation-tool-changes-2026-07-01";

// Stands for a library. Leave it as it is, and change how Builder uses it.
class Framework {
  settings: Start;
  window: number | null; // the most messages to send, or null for all
  history: Message[] = [];

  constructor(settings: Start, window: number | null = 12) {
    this.settings = settings;
    this.window = window;
  }

  // Both arguments apply to this request only.
  build(extraMessages: Message[] = [], hiddenTools: string[] = []) {
    let messages = this.history;
    if (this.window && messages.length > this.window) {
      messages = [messages[0], ...messages.slice(1 - this.window)];
      while (messages.length > 1 && messages[1].role !== "assistant") messages.splice(1, 1);
    }
    const tools = this.settings.tools.filter((tool) => !hiddenTools.includes(tool.name));
    return { ...this.settings, tools, messages: [...messages, ...extraMessages] };
  }
}

export class Builder {
  framework: Framework;
  results: Block[] = [];
  words: Block[] = [];
  notices: Message[] = [];

  constructor(start: Start) {
    this.framework = new Framework(start, null);
  }

  user(text: string) {
    this.words.push({ type: "text", text });
  }

  notice(text: string) {
    this.notices.push({ role: "system", content: text });
  }

  toolRemoved(name: string) {
    const removal = { type: "tool_removal", tool: { type: "tool_reference", name } };
    this.notices.push({ role: "system", content: [removal] });
  }

  reply(content: Block[]) {
    this.framework.history.push({ role: "assistant", content });
  }

  toolResult(toolUseId: string, content: string) {
    this.results.push({ type: "tool_result", tool_use_id: toolUseId, content });
  }

  request() {
    this.framework.history.push({ role: "user", content: [...this.results, ...this.words] });
    this.framework.history.push(...this.notices);
    const body = this.framework.build();
    this.results = [];
    this.words = [];
    this.notices = [];
    return { headers: { "anthropic-beta": BETA }, body };
  }
}
