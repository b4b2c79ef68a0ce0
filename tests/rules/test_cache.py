import pytest

from tests.notation import threshold_summary
from tests.rules.conversations import AUTOMATIC, CHAT, binding, changed, last, log, request, rules
from tutorial.rules import check

LONG = {"system": "$HANDBOOK", **AUTOMATIC}
ONE, TWO = ["user: Can I return a lamp?"], ["user: Can I return a lamp?", "assistant: Yes.", "user: And a rug?"]
THREE = [*TWO, "assistant: That too.", "user: Thanks!"]


def test_an_append_reads_all_that_the_request_before_wrote():
    first, second = check(log(TWO, **LONG)).requests
    assert (first.cache_state, first.cache.read_tokens, first.cache.written_through) == (
        "cold",
        0,
        "messages.0.content",
    )
    assert (second.cache_state, second.cache.first_change) == ("kept", None)
    assert second.cache.read_tokens == first.cache.written_tokens
    assert (second.cache.read_through, second.cache.uncached_tokens) == ("messages.0.content", 0)


def test_nothing_is_cached_without_a_marker_but_the_first_change_is_still_named():
    report = last([request(ONE, system="$HANDBOOK"), request(TWO, system="$HANDBOOK Be brief.")])
    assert (report.cache_state, report.cache.first_change, report.findings) == ("off", "system", [])
    assert report.cache.uncached_tokens == report.cache.total_tokens > 1000


def test_an_entry_is_written_only_at_a_breakpoint():
    edited = changed(THREE, m0="user: Can I return a vase?")
    assert last([request(TWO, **LONG), request(edited, **LONG)]).cache.read_tokens == 0
    marked = LONG | {"system": "$HANDBOOK | <cache>"}
    assert last([request(TWO, **marked), request(edited, **marked)]).cache.read_through == "system.0"


@pytest.mark.parametrize(("added", "state"), [(19, "kept"), (20, "lost")])
def test_a_read_looks_at_twenty_positions_with_the_breakpoint(added, state):
    blocks = " | ".join(map(str, range(added - 1)))
    report = last([request(ONE, **LONG), request([*ONE, "assistant: Which?", f"user: {blocks}"], **LONG)])
    assert report.cache_state == state
    assert rules(report) == ["cache-out-of-reach"] * (state == "lost")


@pytest.mark.parametrize(("platform", "state"), [("claude-api", "kept"), ("vertex", "lost")])
def test_a_run_of_calls_or_results_is_one_position_on_the_claude_api(platform, state):
    calls, results = (" | ".join(form.format(n) for n in range(15)) for form in ("<call x id{}>", "<result id{}> x"))
    messages = [*ONE, f"assistant: {calls}", f"user: {results}"]
    assert last(log(messages, tools=["x"], **LONG), platform=platform).cache_state == state


@pytest.mark.parametrize(("model", "state"), [("claude-opus-5-5", "cold"), ("claude-haiku-4-5", "off")])
def test_a_prefix_under_the_models_minimum_is_not_cached(model, state):
    report = last([request(ONE, model=model, system="$HANDBOOK | <cache>")])
    assert (report.verdict, report.cache_state) == ("accepted", state)
    assert rules(report) == ["cache-prefix-too-short"] * (state == "off")


@pytest.mark.parametrize(
    ("words", "states", "found"),
    [
        (700, ["off", "off"], ["cache-prefix-too-short"]),
        (720, ["uncertain", "uncertain"], ["cache-prefix-near-minimum"]),
        (1050, ["uncertain", "uncertain"], ["cache-prefix-near-minimum"]),
        (1080, ["cold", "kept"], []),
    ],
)
def test_near_the_minimum_the_cache_is_uncertain_and_the_request_is_not(words, states, found):
    reports = check(log(TWO, model="claude-sonnet-4-6", system="word " * words + "| <cache>")).requests
    assert [report.cache_state for report in reports] == states
    assert [(report.verdict, rules(report)) for report in reports] == [("accepted", found)] * 2


@pytest.mark.parametrize(("blocks", "state"), [("{} | Why? | <cache>", "uncertain"), ("Why? | <cache> | {}", "off")])
def test_a_short_prefix_is_in_doubt_only_if_it_holds_a_part_of_unknown_size(blocks, state):
    assert last([request(["user: " + blocks.format("<image> https://example.com/a.png")])]).cache_state == state


def test_mixed_lifetimes_are_priced_each_at_its_own_rate():
    cache = last([request(["user: $HANDBOOK | <cache> | Why?"], system="$HANDBOOK | <cache 1h>")]).cache
    hour, minutes = cache.written_1h_tokens, cache.written_tokens - cache.written_1h_tokens
    assert min(hour, minutes) > 1000
    assert cache.cost == pytest.approx((hour * 16 + minutes * 10 + cache.uncached_tokens * 8) / 1e6)


def test_a_one_hour_marker_reads_a_five_minute_entry_and_writes_nothing():
    cache = last([request(ONE, system="$HANDBOOK | <cache>"), request(ONE, system="$HANDBOOK | <cache 1h>")]).cache
    assert (cache.read_through, cache.written_tokens, cache.written_1h_tokens) == ("system.0", 0, 0)


def test_an_edit_is_priced_beside_the_append_that_would_have_done_the_same():
    edit = last([request(ONE, **LONG), request(TWO, **LONG | {"system": "$HANDBOOK Be brief."})]).cache
    append = last([request(ONE, **LONG), request([*TWO, "system: Be brief."], **LONG)]).cache
    assert edit.append_cost == pytest.approx(append.cost, rel=0.2)
    assert edit.cost > 10 * append.cost
    assert append.append_cost is None


def test_an_unknown_model_gets_token_estimates_but_no_price():
    cache = last([request(ONE, model="claude-next", **LONG)]).cache
    assert (cache.written_tokens > 1000, cache.cost) == (True, None)


BIG_TOOL = {"name": "a", "description": "Look up. " * 300, "input_schema": {"type": "object"}, **AUTOMATIC}
LEVELS = {"tools": [BIG_TOOL, "b"], "system": "$HANDBOOK | <cache>", "betas": ["speed"], **AUTOMATIC}
SEARCH = {"type": "web_search_20250305", "name": "web_search"}


@pytest.mark.parametrize(
    ("change", "first_change", "read_through"),
    [
        ({"model": "claude-opus-5-5"}, "model", None),
        ({"tools": ["b", BIG_TOOL]}, "tools", None),
        ({"tools": [BIG_TOOL, "b", "c"]}, "tools", "tools.0"),
        ({"tools": [BIG_TOOL, "b", SEARCH]}, "system", "tools.0"),
        ({"system": "$HANDBOOK Be brief. | <cache>"}, "system", "tools.0"),
        ({"speed": "fast"}, "system", "tools.0"),
        ({"output_config": {"format": {"type": "json_schema", "schema": {"const": 1}}}}, "output_config", "tools.0"),
        ({"tool_choice": {"type": "none"}}, "messages.0", "system.0"),
        ({"thinking": {"type": "disabled"}}, "messages.0", "system.0"),
        ({"thinking": {"type": "adaptive", "display": "summarized"}}, None, "messages.0.content"),
        ({"output_config": {"effort": "low"}}, "messages.0", "system.0"),
        ({"output_config": {"effort": "high"}}, None, "messages.0.content"),
        ({"tools": [BIG_TOOL, "b", "c?"]}, None, "messages.0.content"),
        ({"tool_choice": {"type": "auto"}, "max_tokens": 9, "metadata": {"user_id": "7"}}, None, "messages.0.content"),
    ],
)
def test_each_change_loses_the_cache_from_its_own_level(change, first_change, read_through):
    report = last([request(ONE, **LEVELS), request(TWO, **LEVELS | change)])
    assert (report.cache.first_change, report.cache.read_through) == (first_change, read_through)
    assert report.cache_state == ("lost" if first_change else "kept")


def test_a_first_image_only_appends_yet_loses_the_cached_messages():
    report = last(
        [request(ONE, **LEVELS), request(changed(TWO, m2="user: <image> https://example.com/parcel.png"), **LEVELS)]
    )
    assert (report.cache.first_change, report.cache.read_through) == (None, "system.0")
    assert report.findings[0].params["variant"] == "images"


def test_toggling_citations_loses_the_cache_from_the_system_prompt():
    def asking(enabled):
        source = {"type": "text", "media_type": "text/plain", "data": "Returns take 30 days."}
        document = {"type": "document", "source": source, "citations": {"enabled": enabled}}
        return request([{"role": "user", "content": [document]}], **LEVELS)

    cache = last([asking(False), asking(True)]).cache
    assert (cache.first_change, cache.read_through) == ("system", "tools.0")


@pytest.mark.parametrize(
    "update", ["system: Be brief.", "system: <remove b>", "system: <effort low>", "system: <once> Be brief."]
)
def test_an_appended_system_message_loses_nothing(update):
    fields = LEVELS | {"betas": ["tool-changes", "effort-messages", "clear-at"]}
    reports = check(log([*TWO, update, *THREE[3:]], **fields)).requests
    assert [(each.cache_state, each.cache.first_change, each.findings) for each in reports[1:]] == [
        ("kept", None, [])
    ] * 2


def test_automatic_caching_skips_a_reminder_which_costs_nothing_once_cleared():
    first, second = check(log([*ONE, "system: <once> $HANDBOOK", *TWO[1:]], betas=["clear-at"], **LONG)).requests
    assert first.cache.breakpoints == ("messages.0.content",)
    assert first.cache.uncached_tokens > 1000
    assert second.cache.total_tokens < first.cache.total_tokens
    assert second.cache.read_through == "messages.0.content"


def test_a_deferred_tool_enters_the_prefix_where_it_is_named():
    tool = {"name": "c", "description": "Old.", "input_schema": {"type": "object"}, "defer_loading": True}
    fields = {"betas": ["tool-changes"], **LONG}
    messages = [*TWO, "system: <add c>", *THREE[3:]]
    requests = [*log(messages, tools=["b", tool], **fields)]
    requests[-1] = request(messages, tools=["b", tool | {"description": "New."}], **fields)
    cache = last(requests).cache
    assert (cache.first_change, cache.read_through) == ("tools", "messages.0.content")


def test_dropped_thinking_is_not_billed_and_loses_the_cache_from_there():
    run = changed(CHAT, m3="assistant: <thinking b> | <thinking b2> $HANDBOOK | That too.")
    requests = log(run, **LONG)
    broken = changed(run, m1="assistant: <thinking a> | Yes, within 14 days.")
    dropping = last([*requests, request(broken, **LONG, **binding("drop_block"))]).cache
    assert dropping.first_change == "messages.1"
    assert dropping.total_tokens < last(requests).cache.total_tokens - 1000


def test_a_rejected_request_writes_nothing():
    rejected = request(["system: Hi", *ONE], system="$HANDBOOK | <cache>")
    assert last([rejected, request(ONE, system="$HANDBOOK | <cache>")]).cache_state == "cold"


def test_a_loss_is_measured_against_the_last_request_that_went_through():
    rejected = request(["system: Hi", *TWO], **LONG)
    report = last([request(ONE, **LONG), rejected, request(TWO, **LONG)])
    assert (report.cache_state, report.cache.first_change) == ("kept", "messages.0")


def test_a_rewind_and_a_return_to_a_cached_branch_are_not_losses():
    requests = log(THREE, **LONG)
    rewound = last([*requests, requests[1]])
    assert (rewound.cache_state, rewound.cache.first_change) == ("kept", None)
    fork = request(changed(THREE, m2="user: $HANDBOOK"), **LONG)
    assert last([*requests, fork, requests[2]]).cache_state == "kept"


def test_a_return_to_a_branch_is_no_loss_though_the_other_holds_the_same_prompt():
    def branch(name, rounds):
        messages = [*ONE, "assistant: Yes.", f"user: {name} $HANDBOOK"]
        return request(messages + [f"assistant: On {name}.", "user: Go on."] * rounds, **LONG)

    report = check([branch("one", 0), branch("two", 1), branch("one", 1)], one_conversation=True).requests[-1]
    assert (report.cache_state, report.cache.read_through) == ("kept", "messages.2.content")


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"system": "$HANDBOOK On Tuesday. | <cache>"}, "cache-system-changed"),
        ({"tools": ["a"]}, "cache-tools-changed"),
        ({"model": "claude-opus-5"}, "cache-model-changed"),
    ],
)
def test_a_shared_change_is_a_loss_to_every_conversation_and_not_only_to_the_first(change, rule):
    usual = {"system": "$HANDBOOK | <cache>", **AUTOMATIC}

    def sent(name, length, **fields):
        return request(changed(THREE, m0=f"user: {name} $HANDBOOK")[:length], **fields) | {"conversation_id": name}

    requests = [sent(name, 3, **usual) for name in "AB"] + [sent(name, 5, **usual | change) for name in "AB"]
    first, second = check(requests).requests[2:]
    assert (first.cache_state, second.cache_state) == ("lost", "lost")
    assert rule in set(rules(first)) & set(rules(second))
    assert second.cache.lost_tokens == first.cache.lost_tokens - second.cache.read_tokens < first.cache.lost_tokens


def test_going_back_to_an_earlier_prompt_loses_the_turns_that_were_cached_in_between():
    other = LONG | {"system": "$HANDBOOK Be brief."}
    report = last([request(ONE, **LONG), request(TWO, **other), request(THREE, **LONG)])
    assert (report.cache_state, report.cache.read_through) == ("lost", "messages.0.content")
    assert rules(report) == ["cache-system-changed"]


def test_a_shorter_prompt_does_not_make_the_new_turn_count_as_lost():
    longer = LONG | {"system": "$HANDBOOK $HANDBOOK"}
    report = last([request(TWO, **longer), request(changed(THREE, m4="user: $HANDBOOK"), **LONG)])
    assert report.cache.lost_tokens == last([request(TWO, **LONG)]).cache.written_tokens


def test_a_summary_after_every_turn_is_no_loss_even_as_the_last_request():
    turns, requests = [*THREE, "assistant: You are welcome."], []
    for end in (1, 3, 5):
        summary = [*turns[: end + 1], "user: Sum it up."]
        requests += [request(turns[:end], **LONG), request(summary, **LONG | {"system": "$HANDBOOK You summarise."})]
    assert "lost" not in [report.cache_state for report in check(requests).requests]


@pytest.mark.parametrize("copies", [1, 2])
def test_one_summary_that_was_passed_over_explains_the_last_one_and_its_retry(copies):
    def summary(turns):
        return request([*turns, "user: Sum it up."], **LONG | {"system": "$HANDBOOK You summarise."})

    requests = [request(ONE, **LONG), summary(THREE[:2]), request(THREE[:3], **LONG), *[summary(THREE[:4])] * copies]
    assert "lost" not in [report.cache_state for report in check(requests).requests]


@pytest.mark.parametrize(
    ("abandoned", "final"),
    [
        (request([*THREE[:2], "user: Go on."], **LONG), {"system": "$HANDBOOK Be brief."}),
        (request([*THREE[:2], "user: Go on."], **LONG), {"m0": "user: Another question."}),
        (request(THREE[:3], **LONG | {"system": "$HANDBOOK Be brief."}), {"system": "$HANDBOOK Be brief."}),
    ],
)
def test_an_abandoned_request_with_only_its_prompt_or_last_message_hides_no_edit(abandoned, final):
    turns = [final.get("m0", THREE[0]), *THREE[1:], "assistant: Welcome.", "user: Go on."]
    edited = request(turns, **LONG | {"system": final.get("system", LONG["system"])})
    first, *later = log(THREE, **LONG)
    assert check([first, abandoned, *later, edited], one_conversation=True).requests[-1].cache_state == "lost"


@pytest.mark.parametrize("new_turn", ["user: Thanks.", "user: $HANDBOOK"])
def test_a_shortened_history_does_not_make_the_new_turn_count_as_lost(new_turn):
    long, short = (changed(THREE[:3], m0=f"user: {text}") for text in ("$HANDBOOK $HANDBOOK", "[trimmed]"))
    requests = [request(long, **LONG), request([*short, THREE[3], new_turn], **LONG)]
    cache = check(requests, one_conversation=True).requests[-1].cache
    assert cache.read_tokens + cache.lost_tokens == last([request(short, **LONG)]).cache.written_tokens


def going_on(replies):
    """A history in which the user says the same every time."""
    return ["user: $HANDBOOK", *(turn for reply in replies for turn in (f"assistant: {reply}", "user: Go on."))]


@pytest.mark.parametrize("reply", ["Four.", "$HANDBOOK"])
def test_a_repeated_last_message_does_not_make_the_new_turn_count_as_lost(reply):
    earlier, window = going_on(["One. $HANDBOOK", "Two.", "Three."]), ["Two.", "Three."]
    requests = [request(earlier, **LONG), request(going_on([*window, reply]), **LONG)]
    cache = check(requests, one_conversation=True).requests[-1].cache
    assert cache.read_tokens + cache.lost_tokens == last([request(going_on(window), **LONG)]).cache.written_tokens


@pytest.mark.parametrize(
    "edited",
    [
        going_on(["One.", "Cut.", "Three."]),
        [*going_on(["One.", "Cut.", "Three."])[:-1], "user: Stop."],
    ],
)
def test_a_repeated_last_message_hides_no_part_of_a_loss(edited):
    requests = [*log(going_on(["One.", "Two.", "Three."]), **LONG), request(edited, **LONG)]
    *_, before, after = (each.cache for each in check(requests, one_conversation=True).requests)
    assert after.lost_tokens == min(before.total_tokens, after.total_tokens) - after.read_tokens > 0


def test_an_edited_last_reply_between_twin_messages_is_a_loss():
    earlier, edited = (changed(going_on(["One.", reply]), m2="user: Go on. | <cache>") for reply in ("Two.", "Cut."))
    requests = [request(earlier, **LONG), request(edited, **LONG)]
    assert check(requests, one_conversation=True).requests[-1].cache_state == "lost"


@pytest.mark.parametrize("setting", [{"output_config": {"effort": "low"}}, {"system": "$HANDBOOK You write titles."}])
def test_a_closing_title_is_known_by_any_setting_and_hides_no_edit_before_it(setting):
    first, second, _ = log(THREE, **LONG)
    early, closing = (request([*THREE[:end], "user: Title?"], **LONG | setting) for end in (2, 4))
    assert "lost" not in [each.cache_state for each in check([first, early, second, closing]).requests]
    edited = request(changed(THREE, m0="user: Cut."), **LONG)
    assert check([first, early, second, edited, closing], one_conversation=True).requests[3].cache_state == "lost"


def test_a_last_message_that_the_conversation_goes_on_from_marks_no_side_request():
    turns, other = going_on(["One.", "Two.", "Three."]), LONG | {"model": "claude-sonnet-4-6"}
    first, second, third, _ = log(turns, **LONG)
    requests = [first, request(turns[:3], **other), second, third, request(turns, **other)]
    assert check(requests).requests[-1].cache_state == "lost"


def test_a_late_request_for_a_title_is_no_loss_once_the_conversation_goes_on():
    title = request([*THREE[:2], "user: Give this a title."], **LONG | {"system": "$HANDBOOK You write titles."})
    requests = [*log(THREE, **LONG), title, request([*THREE, "assistant: Welcome.", "user: Bye."], **LONG)]
    assert [report.cache_state for report in check(requests).requests] == ["cold", "kept", "kept", "cold", "kept"]
    assert last(requests[:-1]).cache_state == "lost"  # it may as well be an edit


def test_key_order_counts_inside_a_call_but_not_around_it():
    def calling(call):
        return request([*ONE, {"role": "assistant", "content": [call]}, "user: <result toolu_1> ok"], tools=["b"])

    call = {"type": "tool_use", "id": "toolu_1", "name": "b", "input": {"x": 1, "y": 2}}
    assert last([calling(call), calling(dict(reversed(call.items())))]).cache.first_change is None
    assert last([calling(call), calling(call | {"input": {"y": 2, "x": 1}})]).cache.first_change == "messages.1"


def test_a_threshold_summary_replaces_what_came_before_without_counting_as_a_loss():
    messages = [
        "user: $HANDBOOK $HANDBOOK",
        f"assistant: {threshold_summary('A long question.')} | Yes.",
        "user: Go on.",
    ]
    first, second = check(log(messages, betas=["threshold-compaction"], **LONG)).requests
    assert second.cache.total_tokens < first.cache.total_tokens / 2
    assert second.findings == []


@pytest.mark.parametrize(
    ("edit", "path", "before", "after"),
    [
        ({"m2": "user: And a mat?"}, "messages.2.content", "And a rug?", "And a mat?"),
        ({"m2": ["user: And a rug?", "system: Be brief."]}, "messages.3.content", "", "Be brief."),
        ({"m1": None, "m2": None}, "messages.1.content", "Yes.", ""),
    ],
)
def test_the_change_is_shown_as_an_edit_an_insertion_or_a_removal(edit, path, before, after):
    change = last([request(THREE, **LONG), request(changed(THREE, **edit), **LONG)]).findings[0].change
    assert (change.path, change.before, change.after) == (path, before, after)


@pytest.mark.parametrize(("last_block", "verdict"), [("D | <cache>", "uncertain"), ("D | <cache> | E", "rejected")])
def test_automatic_caching_beside_four_markers_is_in_doubt_when_it_would_do_nothing(last_block, verdict):
    assert (
        last([request([f"user: A | <cache> | B | <cache> | C | <cache> | {last_block}"], **AUTOMATIC)]).verdict
        == verdict
    )


def test_deleting_the_message_that_loaded_a_tool_is_an_edit_of_the_history():
    fields = {"system": "$HANDBOOK", "tools": ["find", "refund?"], "betas": ["tool-changes"], **AUTOMATIC}
    messages = ["user: A", "system: <add refund>", "assistant: B", "user: C"]
    report = last([request(messages, **fields), request(changed(messages, m1=None), **fields)])
    assert (report.cache.first_change, report.findings[0].rule) == ("messages.1", "cache-history-changed")


@pytest.mark.parametrize(
    ("was", "now", "change"), [("a", "a", None), ("", "a", "output_config"), ("a", "b", "output_config")]
)
def test_a_changed_output_format_is_named_as_the_first_change(was, now, change):
    def sent(messages, word):
        config = {"format": {"type": "json_schema", "schema": {"const": word}}} if word else {}
        return request(messages, system="$HANDBOOK", output_config=config, **AUTOMATIC)

    assert last([sent(CHAT[:1], was), sent(CHAT[:3], now)]).cache.first_change == change
