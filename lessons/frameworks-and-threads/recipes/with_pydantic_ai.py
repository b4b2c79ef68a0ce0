# Tested with: pydantic-ai-slim==2.85.0 anthropic==2.25.0
# Run one recipe: ANTHROPIC_BASE_URL=PRACTICE_URL python with_pydantic_ai.py add_instruction

import os
import sys

from pydantic_ai import Agent, Tool, ToolReturn
from pydantic_ai.messages import ModelRequest, SystemPromptPart
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

BASE_URL = os.environ["ANTHROPIC_BASE_URL"]
# Long enough to be cached.
PROMPT = (
    "You are the coding assistant of the Orchard team. Be concise. " * 150
)


def run_tests(path: str) -> str:
    """Run the test suite."""
    return "2 failed, 48 passed"


def deploy(path: str) -> str:
    """Deploy a folder."""
    return "Deployed."


def new_agent(tools=(run_tests, deploy), **settings):
    model = AnthropicModel(
        "claude-opus-5-6",
        provider=AnthropicProvider(base_url=BASE_URL, api_key="practice"),
    )
    settings |= {"anthropic_cache": True, "max_tokens": 1024}
    return Agent(
        model, instructions=PROMPT, tools=tools, model_settings=settings
    )


def chat(agent, turns):
    history = []
    for turn in range(turns):
        history = agent.run_sync(
            f"Test module {turn}.", message_history=history
        ).all_messages()
    return history


def run_instructions():
    agent = new_agent()
    history = chat(agent, turns=1)
    agent.run_sync(
        "Go on.", message_history=history, instructions="main is frozen."
    )


def fewer_tools():
    history = chat(new_agent(), turns=1)
    new_agent(tools=[run_tests]).run_sync("Go on.", message_history=history)


def trim_history():
    agent = new_agent()
    agent.run_sync("Go on.", message_history=chat(agent, turns=2)[-4:])


def add_instruction():
    agent = new_agent()
    history = chat(agent, turns=1)
    notice = ModelRequest(parts=[SystemPromptPart("main is frozen.")])
    agent.run_sync("Go on.", message_history=[*history, notice])


def change_tools():
    def approve() -> ToolReturn:
        """Approve the release."""
        return ToolReturn("Approved.", tools=["deploy"])

    agent = new_agent(tools=[approve, Tool(deploy, defer_loading=True)])
    agent.run_sync("Call approve, then deploy.")


def shorten():
    edit = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "tool_uses", "value": 2},
        "keep": {"type": "tool_uses", "value": 1},
    }
    agent = new_agent(
        anthropic_context_management={"edits": [edit]},
        anthropic_betas=["context-management-2025-06-27"],
    )
    chat(agent, turns=3)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
