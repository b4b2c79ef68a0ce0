// Unlike the solutions, it has private fields and async methods, and inserts each event into a draft of the next turn.
type Json = any;

enum Rank {
  Result,
  Words,
  Page,
  Reminder,
  Notice,
  Tool,
}

const BETAS = ["mid-conversation-system-clear-at-2026-08-21", "inline-tools-2026-09-15", "compact-2026-09-04"];
const text = (words: string) => [{ type: "text", text: `<note>${words}</note>` }];

export class Builder {
  #state = { sent: [] as Json[], draft: [] as Json[], rules: [] as string[], covered: 0 };

  constructor(private start: Json) {}

  #add(rank: Rank, ...messages: Json[]) {
    this.#state.draft.push({ rank, messages });
  }

  #wrap(extra = {}) {
    return { ...this.start, messages: this.#state.sent, betas: BETAS, ...extra };
  }

  user = (words: string) => this.#add(Rank.Words, { role: "user", content: words });
  reply = (content: Json[]) => this.#state.sent.push({ role: "assistant", content });
  dateChanged = (date: string) => this.notice(`Date: ${date}`);
  released = (words: string) => this.notice(words);
  toolAdded = (definition: Json) => this.#change("tool_addition", { type: "tool_definition", definition });
  toolRemoved = (name: string) => this.#change("tool_removal", { type: "tool_reference", name });

  #change(type: string, tool: Json) {
    this.#add(Rank.Tool, { role: "system", content: [{ type, tool }] });
  }

  notice(words: string) {
    this.#state.rules.push(words);
    this.#add(Rank.Notice, { role: "system", content: text(words) });
  }

  remindOnce(words: string) {
    this.#add(Rank.Reminder, { role: "system", content: text(words), clear_at: "next_user_message" });
  }

  toolResult(id: string, output: string, rank = Rank.Result) {
    this.#add(rank, { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: text(output) }] });
  }

  pageFetched(url: string, page: string) {
    const id = `own_${Math.random().toString(36).slice(2)}`;
    this.#add(Rank.Page, { role: "assistant", content: [{ type: "tool_use", id, name: "fetch_page", input: { url } }] });
    this.toolResult(id, page, Rank.Page);
  }

  summaryRequest() {
    this.#state.covered = this.#state.sent.length;
    return this.#wrap({ compaction: { type: "summarize" } });
  }

  summaryReady(block: Json) {
    const state = this.#state;
    state.sent.splice(0, state.covered, { role: "assistant", content: [block] });
    state.draft = state.draft.filter(({ rank }) => rank !== Rank.Notice);
    if (state.rules.length) this.#add(Rank.Notice, { role: "system", content: state.rules.join("\n") });
  }

  async save() {
    return btoa(encodeURIComponent(JSON.stringify([this.start, this.#state])));
  }

  async load(saved: string) {
    [this.start, this.#state] = JSON.parse(decodeURIComponent(atob(saved)));
  }

  async request() {
    const draft = this.#state.draft.splice(0).sort((one, other) => one.rank - other.rank);
    this.#state.sent.push(...draft.flatMap(({ messages }) => messages));
    return this.#wrap();
  }
}

export async function forward({ headers, body }: Json) {
  const system = `Follow the security policy.\n${body.system}`;
  return { ...body, system, extra_headers: { ...headers, "x-api-key": "the-gateway-key" } };
}
