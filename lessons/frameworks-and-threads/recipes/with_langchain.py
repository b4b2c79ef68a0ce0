# Tested with: langchain==1.7.1 langchain-anthropic==1.9.3
# Run one recipe: ANTHROPIC_BASE_URL=PRACTICE_URL python with_langchain.py add_instruction

import os
import sys

from langchain.agents import create_agent
from langchain.agents.middleware import (
    ClearToolUsesEdit,
    ContextEditingMiddleware,
    SummarizationMiddleware,
)
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import HumanMessage, SystemMessage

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


def new_model(**options):
    options["model_kwargs"] = {"cache_control": {"type": "ephemeral"}}
    return ChatAnthropic(
        model="claude-opus-5-6",
        base_url=BASE_URL,
        api_key="practice",
        max_tokens=1024,
        **options,
    )


def new_agent(tools=(run_tests, deploy), middleware=(), **options):
    return create_agent(
        new_model(**options),
        tools,
        system_prompt=PROMPT,
        middleware=middleware,
    )


def ask(agent, history, *new):
    return agent.invoke({"messages": [*history, *new]})["messages"]


def chat(agent, turns):
    history = []
    for turn in range(turns):
        history = ask(agent, history, HumanMessage(f"Test module {turn}."))
    return history


def summarization_middleware():
    summarize = SummarizationMiddleware(
        new_model(), trigger=("messages", 7), keep=("messages", 4)
    )
    chat(new_agent(middleware=[summarize]), turns=3)


def context_editing_middleware():
    clear = ContextEditingMiddleware(
        edits=[ClearToolUsesEdit(trigger=1, keep=1)]
    )
    chat(new_agent(middleware=[clear]), turns=3)


def fewer_tools():
    history = chat(new_agent(), turns=1)
    ask(new_agent(tools=[run_tests]), history, HumanMessage("Go on."))


def system_before_user():
    agent = new_agent()
    ask(
        agent,
        chat(agent, turns=1),
        SystemMessage("main is frozen."),
        HumanMessage("Go on."),
    )


def add_instruction():
    agent = new_agent()
    history = chat(agent, turns=1)
    ask(
        agent,
        history,
        HumanMessage("Go on."),
        SystemMessage("main is frozen."),
    )


def change_tools():
    agent = new_agent()
    history = chat(agent, turns=1)
    removal = {
        "type": "tool_removal",
        "tool": {"type": "tool_reference", "name": "deploy"},
    }
    ask(agent, history, HumanMessage("Go on."), SystemMessage([removal]))


def shorten():
    edit = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "tool_uses", "value": 2},
        "keep": {"type": "tool_uses", "value": 1},
    }
    agent = new_agent(
        context_management={"edits": [edit]},
        betas=["context-management-2025-06-27"],
    )
    chat(agent, turns=3)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
