# Tested with: litellm==1.115.1
# Run one recipe: ANTHROPIC_BASE_URL=PRACTICE_URL python with_litellm.py add_instruction

import asyncio
import os
import sys

import litellm

BASE_URL = os.environ["ANTHROPIC_BASE_URL"]
# Long enough to be cached.
PROMPT = (
    "You are the coding assistant of the Orchard team. Be concise. " * 150
)
TOOLS = [
    {
        "type": "function",
        "function": {
            "name": name,
            "parameters": {"type": "object", "properties": {}},
        },
    }
    for name in ("run_tests", "deploy")
]
# For litellm.anthropic.messages, which takes requests in the API's own format.
NATIVE = {
    "model": "anthropic/claude-opus-5-5",
    "api_base": BASE_URL,
    "api_key": "practice",
    "max_tokens": 1024,
    "cache_control": {"type": "ephemeral"},
    "system": PROMPT,
    "tools": [
        {"name": name, "input_schema": {"type": "object"}}
        for name in ("run_tests", "deploy")
    ],
    "tool_choice": {"type": "none"},  # this example has no tool loop
}


def ask(history, *new, tools=TOOLS, **options):
    """Append the new messages, then run tools until Claude ends its turn."""
    history += new
    while True:
        response = litellm.completion(
            model="anthropic/claude-opus-5-5",
            api_base=BASE_URL,
            api_key="practice",
            max_tokens=1024,
            cache_control={"type": "ephemeral"},
            messages=history,
            tools=tools,
            **options,
        )
        reply = response.choices[0].message
        history.append(reply.model_dump())  # with its thinking_blocks
        if not reply.tool_calls:
            return
        history += [
            {"role": "tool", "tool_call_id": call.id, "content": "Done."}
            for call in reply.tool_calls
        ]


def chat(turns, **options):
    history = [{"role": "system", "content": PROMPT}]
    for turn in range(turns):
        ask(
            history,
            {"role": "user", "content": f"Test module {turn}."},
            **options,
        )
    return history


def fewer_tools():
    history = chat(turns=1)
    ask(history, {"role": "user", "content": "Go on."}, tools=TOOLS[:1])


def system_before_user():
    ask(
        chat(turns=1),
        {"role": "system", "content": "main is frozen."},
        {"role": "user", "content": "Go on."},
    )


def add_instruction():
    history = chat(turns=1)
    ask(
        history,
        {"role": "user", "content": "Go on."},
        {"role": "system", "content": "main is frozen."},
    )


def removal_block():
    history = chat(turns=1)
    removal = {
        "type": "tool_removal",
        "tool": {"type": "tool_reference", "name": "deploy"},
    }
    ask(
        history,
        {"role": "user", "content": "Go on."},
        {"role": "system", "content": [removal]},
    )


def change_tools():
    async def send(messages):
        return await litellm.anthropic.messages.acreate(
            messages=messages, **NATIVE
        )

    history = [{"role": "user", "content": "Hello."}]
    reply = asyncio.run(send(history))
    removal = {
        "type": "tool_removal",
        "tool": {"type": "tool_reference", "name": "deploy"},
    }
    history += [
        {"role": "assistant", "content": reply["content"]},
        {"role": "user", "content": "Go on."},
        {"role": "system", "content": [removal]},
    ]
    asyncio.run(send(history))


def shorten():
    edit = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "tool_uses", "value": 2},
        "keep": {"type": "tool_uses", "value": 1},
    }
    chat(turns=3, context_management={"edits": [edit]})


if __name__ == "__main__":
    globals()[sys.argv[1]]()
