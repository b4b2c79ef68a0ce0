# Tested with: strands-agents==1.72.0 anthropic==2.25.0
# Run one recipe: ANTHROPIC_BASE_URL=PRACTICE_URL python with_strands.py add_instruction

import os
import sys

from strands import Agent, tool
from strands.models.anthropic import AnthropicModel

BASE_URL = os.environ["ANTHROPIC_BASE_URL"]
# Long enough to be cached.
PROMPT = (
    "You are the coding assistant of the Orchard team. Be concise. " * 150
)


@tool
def run_tests(path: str) -> str:
    """Run the test suite."""
    return "2 failed, 48 passed"


@tool
def deploy(path: str) -> str:
    """Deploy a folder."""
    return "Deployed."


def new_agent(params=None, tools=(run_tests, deploy), **options):
    model = AnthropicModel(
        # With connections kept open, this version sent the first request of each later turn twice.
        client_args={
            "base_url": BASE_URL,
            "api_key": "practice",
            "default_headers": {"Connection": "close"},
        },
        model_id="claude-opus-5-6",
        max_tokens=1024,
        params={"cache_control": {"type": "ephemeral"}, **(params or {})},
    )
    return Agent(
        model,
        system_prompt=PROMPT,
        tools=list(tools),
        callback_handler=None,
        **options,
    )


def chat(agent, turns):
    for turn in range(turns):
        agent(f"Test module {turn}.")


def default_window():
    chat(new_agent(), turns=12)


def no_window():
    agent = new_agent(context_manager=False)
    chat(agent, turns=12)


def add_instruction():
    agent = new_agent(context_manager=False)
    chat(agent, turns=1)
    user = {"role": "user", "content": [{"text": "Go on."}]}
    notice = {"role": "system", "content": [{"text": "main is frozen."}]}
    agent([user, notice])


def system_before_user():
    agent = new_agent(context_manager=False)
    chat(agent, turns=1)
    notice = {"role": "system", "content": [{"text": "main is frozen."}]}
    agent([notice, {"role": "user", "content": [{"text": "Go on."}]}])


def fewer_tools():
    agent = new_agent()
    chat(agent, turns=1)
    new_agent(tools=[run_tests], messages=agent.messages)("Go on.")


def removal_block():
    agent = new_agent(context_manager=False)
    chat(agent, turns=1)
    removal = {
        "type": "tool_removal",
        "tool": {"type": "tool_reference", "name": "deploy"},
    }
    agent(
        [
            {"role": "user", "content": [{"text": "Go on."}]},
            {"role": "system", "content": [removal]},
        ]
    )


def shorten():
    edit = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "tool_uses", "value": 2},
        "keep": {"type": "tool_uses", "value": 1},
    }
    params = {
        "extra_body": {"context_management": {"edits": [edit]}},
        "extra_headers": {
            "anthropic-beta": "context-management-2025-06-27"
        },
    }
    chat(new_agent(params, context_manager=False), turns=3)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
