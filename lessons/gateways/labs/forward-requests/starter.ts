type Message = { role: string; content: unknown };
type Body = { system?: unknown; messages: Message[]; [field: string]: unknown };
type Call = { headers: Record<string, string>; body: Body };

const API_KEY = "the-gateway-key";
const POLICY = "Follow the company's security policy.";

export function forward(request: Call): Call {
  const headers = { "x-api-key": API_KEY, "anthropic-version": request.headers["anthropic-version"] };
  const { body } = request;
  const system = [body.system, POLICY];
  const messages: Message[] = [];
  for (const message of body.messages) {
    if (message.role !== "system") messages.push(message);
    else if (typeof message.content === "string") system.push(message.content);
  }
  const { model, max_tokens, cache_control, tools } = body;
  return { headers, body: { model, max_tokens, cache_control, tools, system: system.join("\n\n"), messages } };
}
