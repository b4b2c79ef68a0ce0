type Message = { role: string; content: unknown };
type Body = { system?: unknown; messages: Message[]; [field: string]: unknown };
type Call = { headers: Record<string, string>; body: Body };

const API_KEY = "the-gateway-key";
const POLICY = "Follow the company's security policy.";

export function forward(request: Call): Call {
  const headers = { ...request.headers, "x-api-key": API_KEY };
  const { body } = request;
  const given = body.system || [];
  const system = Array.isArray(given) ? given : [{ type: "text", text: given }];
  const policy = { type: "text", text: POLICY }; // the same in every request, so it edits nothing
  return { headers, body: { ...body, system: [...system, policy] } };
}
