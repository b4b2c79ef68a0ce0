USER = {"role": "user", "content": "Is the shop open in Forlì?"}
ASSISTANT = {"role": "assistant", "content": "Yes."}
NOTICE = {"role": "system", "content": "The shop closes at noon."}
THOUGHT = {
    "role": "assistant",
    "content": [{"type": "thinking", "thinking": "Hours.", "signature": "c2ln"}, {"type": "text", "text": "Yes."}],
}
BEFORE_USER = "messages.3: role 'system' must precede an 'assistant' message or end the array"


def body(*messages, **fields):
    return {"model": "claude-opus-5-5", "max_tokens": 512, "messages": list(messages)} | fields


def cached(day, *messages):
    prompt = f"Today is {day}. " + "Answer from the handbook. " * 400
    return body(*messages, system=prompt, cache_control={"type": "ephemeral"})


SOUND = body(USER, NOTICE)
MISPLACED = body(USER, NOTICE, USER)
LOST_CACHE = [cached("Monday", USER), cached("Tuesday", USER, ASSISTANT, USER)]
INVALID_THINKING = [cached("Monday", USER), cached("Tuesday", USER, THOUGHT, USER)]
