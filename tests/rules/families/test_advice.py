import pytest

from tests.rules.families.notation import ASK, CALL, RESULT, faults

SONNET = "claude-sonnet-5-5"


def loop(rounds, reminder_every=1):
    messages = [ASK]
    for n in range(rounds):
        messages += [f"assistant: <call get_order toolu_{n}>", f"user: <result toolu_{n}> Shipped"]
        messages += ["system: Be brief."] * (n % reminder_every == 0)
    return messages


@pytest.mark.parametrize(
    "prompt",
    [
        *("Today is Monday, 4 January 2027.", "Today's date: 2027-01-04", "The date is 4/1/2027", "THE TIME IS 09:15"),
        *("Current time: 2027-01-04T09:15Z", "The current datetime is 2027-01-04 09:15", "Oggi è il 4 gennaio 2027."),
        *("Data di oggi: 4/1/2027", "Data odierna: 4/1/2027", "Ora attuale: 09:15", "Data corrente: 2027-01-04"),
    ],
)
def test_a_prompt_that_tells_the_time_gets_advice(prompt):
    assert faults(system=f"You track parcels. {prompt}") == ["date-in-system-prompt~"]


@pytest.mark.parametrize(
    "prompt",
    [
        "The policy of 2026-03-01 applies.",
        "Call get_time for the current date. Reply in 2 lines.",
        "If the date is missing, ask for it up to 3 times.",
        "Use the current time zone and show at most 5 results.",
    ],
)
def test_a_prompt_that_only_mentions_dates_gets_none(prompt):
    assert faults(system=prompt) == []


@pytest.mark.parametrize("words", ["New input arrived from the user: stop.", "L'utente ha scritto: fermati."])
def test_relayed_words_get_advice_only_after_results_on_a_model_that_may_ignore_them(words):
    relayed = f"system: {words}"
    assert faults(ASK, CALL, RESULT, relayed, model=SONNET) == ["user-words-in-system~"]
    assert faults(ASK, CALL, RESULT, relayed, model="claude-opus-5-5") == []
    assert faults(ASK, relayed, model=SONNET) == []


def test_an_instruction_about_the_user_or_a_short_value_from_a_result_gets_none():
    assert faults(ASK, CALL, RESULT, "system: Tell the user that Shipped means on its way.", model=SONNET) == []


def test_a_long_loop_of_reminders_is_reported_once_and_only_on_sonnet():
    assert faults(*loop(9), model=SONNET) == ["reminder-after-every-result~"]
    assert faults(*loop(9, reminder_every=2), model=SONNET) == []
    assert faults(*loop(9), model="claude-haiku-5-5") == []
