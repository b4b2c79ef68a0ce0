"""Requests to write down in many ways, and texts that look like syntax."""

from hypothesis import strategies as st

KEY = "sk-ant-api03-NEVER0ECHO0THIS0KEY"
TRAPS = [
    "plain",
    '```json\n{"messages": []}\n```',
    "... 40 earlier messages ... [Object] …",
    'it\'s "quoted" \'\'\' """ `tick`',
    "curl https://example.com -d '{}'",
    "// not a comment /* nor this */ # nor this",
    "}]} {[{ ${name} {name} $HOME $(date) \\n \\",
    "client.messages.create(model='x', messages=[])\nmessages = []\nJSON\nEOF",
    "Forlì 😀 \u2028 \x00 \x1b[2J \x85 \r\n",
]


def body_saying(text="Is the shop open?"):
    call = {"type": "tool_use", "id": "toolu_1", "name": "hours", "input": {"day": text, "week": -1.5, "note": None}}
    return {
        "model": "claude-opus-5-5",
        "max_tokens": 512,
        "messages": [
            {"role": "user", "content": text},
            {"role": "assistant", "content": [call]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_1", "is_error": False}]},
        ],
    }


texts = st.lists(st.sampled_from(TRAPS) | st.text(max_size=12), max_size=5).map(" ".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts | st.just("__proto__"), inner, max_size=3),
    max_leaves=8,
)
bodies = st.fixed_dictionaries(
    {
        "model": st.just("claude-opus-5-5"),
        "max_tokens": st.sampled_from([512, 64000]),
        "messages": st.lists(
            st.fixed_dictionaries({"role": st.just("user"), "content": values}), min_size=1, max_size=3
        ),
    },
    optional={"system": texts, "stream": st.booleans(), "temperature": st.just(0.5), "not a keyword": values},
)
