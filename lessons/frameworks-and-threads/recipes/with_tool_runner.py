# Tested with: anthropic==2.25.0
# Run one recipe: ANTHROPIC_BASE_URL=PRACTICE_URL python with_tool_runner.py add_instruction

import os
import sys

import anthropic

BASE_URL = os.environ["ANTHROPIC_BASE_URL"]
# Long enough to be cached.
PROMPT = (
    "You are the coding assistant of the Orchard team. Be concise. " * 150
)


@anthropic.beta_tool
def run_tests(path: str) -> str:
    """Run the test suite."""
    return "2 failed, 48 passed"


@anthropic.beta_tool
def deploy(path: str) -> str:
    """Deploy a folder."""
    return "Deployed."


def new_runner(**options):
    client = anthropic.Anthropic(base_url=BASE_URL, api_key="practice")
    return client.beta.messages.tool_runner(
        model="claude-opus-5-6",
        max_tokens=1024,
        cache_control={"type": "ephemeral"},
        system=PROMPT,
        tools=[run_tests, deploy],
        messages=[
            {"role": "user", "content": "Call run_tests, then deploy."}
        ],
        **options,
    )


def edit_system():
    runner = new_runner(thread=False)
    for _ in runner:
        runner.set_messages_params(
            lambda params: {**params, "system": PROMPT + "main is frozen."}
        )


def edit_system_on_thread():
    runner = new_runner()
    for _ in runner:
        runner.set_messages_params(
            lambda params: {**params, "system": PROMPT + "main is frozen."}
        )


def add_instruction():
    runner = new_runner()
    for step, reply in enumerate(runner):
        if step == 1:
            results = runner.generate_tool_call_response()
            runner.append_messages(
                reply,
                results,
                {"role": "system", "content": "main is frozen."},
            )


def system_before_results():
    runner = new_runner()
    for reply in runner:
        results = runner.generate_tool_call_response()
        runner.append_messages(
            reply, {"role": "system", "content": "main is frozen."}, results
        )


def change_tools():
    runner = new_runner(betas=["inline-tools-2026-09-15"])
    for step, _ in enumerate(runner):
        if step == 0:
            runner.remove_tools("deploy")


def shorten():
    runner = new_runner(betas=["compact-2026-09-04"])
    for step, _ in enumerate(runner):
        if step == 0:
            runner.compact_before_next_turn()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
