API_KEY = "the-gateway-key"
POLICY = "Follow the company's security policy."


def forward(request):
    headers = {"x-api-key": API_KEY, "anthropic-version": request["headers"]["anthropic-version"]}
    body = request["body"]
    system, messages = [body["system"], POLICY], []
    for message in body["messages"]:
        if message["role"] != "system":
            messages.append(message)
        elif isinstance(message["content"], str):
            system.append(message["content"])
    known = {name: body[name] for name in ("model", "max_tokens", "cache_control", "tools")}
    return {"headers": headers, "body": {**known, "system": "\n\n".join(system), "messages": messages}}
