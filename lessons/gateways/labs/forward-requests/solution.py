API_KEY = "the-gateway-key"
POLICY = "Follow the company's security policy."


def forward(request):
    headers = {**request["headers"], "x-api-key": API_KEY}
    body = request["body"]
    system = body.get("system") or []
    if isinstance(system, str):
        system = [{"type": "text", "text": system}]
    policy = {"type": "text", "text": POLICY}  # the same in every request, so it edits nothing
    return {"headers": headers, "body": {**body, "system": [*system, policy]}}
