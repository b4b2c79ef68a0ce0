"""The forms in which people have their traffic, each as its producers write it."""

import base64
import copy
import gzip
import io
import json
import zlib

import brotli
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.recordings import KEY, POLICY, REFUSAL, REPLY, as_events, as_sse, follow_up, request
from tutorial.formats import Log, ReadError, open_paths, read
from tutorial.rules import check

URL = "https://api.anthropic.com/v1/messages?beta=true"
API_HEADERS = {"anthropic-version": "2023-06-01", "anthropic-beta": "compact-2026-09-04"}
HEADERS = API_HEADERS | {"X-Api-Key": KEY, "Cookie": f"session={KEY}"}
TIME, HTTP_TIME = "2027-01-02T10:00:00+00:00", "Sat, 02 Jan 2027 10:00:00 GMT"
BODY, TEXT, ANSWER = request(), json.dumps(request()), json.dumps(REPLY).encode()
LINE = {"platform": "claude-api", "timestamp": TIME, "status": 200, "response": REPLY, "headers": API_HEADERS}
LINE |= {"body": BODY}
CHAT = {"model": "gpt-5", "messages": [{"role": "user", "content": "Hi"}]}
OUTLINE = {"platform": "claude-api", "requests": [{"body": {"messages": [1] * 100}}]}
DEBRIS = [b"", b"null", b"[]", b"{}", b"7", b"\n", b"\xff", b"\0", b"*a", b"!!int x", b"\\ud800"]


def in_base64(data):
    return base64.b64encode(data).decode()


def entry(url=URL, text=TEXT, content=None, encoding="", method="POST", headers=HEADERS, status=200):
    answer_headers = {"content-encoding": encoding, "set-cookie": KEY}
    return {
        "startedDateTime": "2027-01-02T10:00:00.000Z",
        "request": {
            "method": method,
            "url": url,
            "headers": [{"name": name, "value": value} for name, value in headers.items()],
            "cookies": [{"name": "session", "value": KEY}],
            "postData": {"mimeType": "application/json", "text": text},
        },
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in answer_headers.items()],
            "content": content or {"text": ANSWER.decode()},
        },
    }


def har(*entries, indent=2):
    pages = [{"title": 'A page about "entries": [1]'}]
    return json.dumps({"log": {"version": "1.2", "pages": pages, "entries": entries}}, indent=indent)


def binary(data):
    return {"text": in_base64(data), "encoding": "base64"}


def listed(headers):
    return {name: [value] for name, value in headers.items()}


def vcrpy(answer=ANSWER, encoding="", headers=HEADERS):
    sent = {"body": TEXT, "headers": listed(headers), "method": "POST", "uri": URL}
    answer_headers = listed({"Date": HTTP_TIME, "Content-Encoding": encoding, "Set-Cookie": KEY})
    response = {"body": {"string": answer}, "headers": answer_headers, "status": {"code": 200, "message": "OK"}}
    return {"interactions": [{"request": sent, "response": response}], "version": 1}


def ruby(body):
    sent = {"method": "post", "uri": URL, "body": {"encoding": "UTF-8", "string": TEXT}, "headers": listed(HEADERS)}
    response = {"status": {"code": 200, "message": "OK"}, "headers": {}, "body": body}
    return {"http_interactions": [{"request": sent, "response": response, "recorded_at": HTTP_TIME}]}


def go_vcr():
    sent = {"proto": "HTTP/1.1", "body": TEXT, "headers": listed(HEADERS), "url": URL, "method": "POST"}
    response = {"body": as_sse(REPLY), "headers": {"Date": [HTTP_TIME]}, "status": "200 OK", "code": 200}
    return {"version": 2, "interactions": [{"id": 0, "request": sent, "response": response}]}


def with_parsed_bodies():
    cassette = vcrpy()
    cassette["interactions"][0]["request"]["parsed_body"] = BODY
    cassette["interactions"][0]["response"]["parsed_body"] = REPLY
    return cassette


def in_yaml(cassette):
    return yaml.safe_dump(cassette, sort_keys=False, explicit_start=True, allow_unicode=True)


def logged(**fields):
    return json.dumps({"url": URL, "ts": 1798884000, "request": {"headers": HEADERS, "body": TEXT}, **fields})


FORMS = {
    "HAR": har(entry()),
    "HAR on one line": har(entry(), indent=None),
    "HAR with a byte order mark": har(entry()).encode("utf-8-sig"),
    "HAR in UTF-16": har(entry()).encode("utf-16"),
    "HAR in Markdown": f"Here it is:\n```json\n{har(entry())}\n```",
    "HAR, gzipped": gzip.compress(har(entry()).encode()),
    "HAR, base64": har(entry(content=binary(ANSWER), encoding="br")),
    "HAR, gzip": har(entry(content=binary(gzip.compress(ANSWER)), encoding="gzip")),
    "HAR, deflate": har(entry(content=binary(zlib.compress(ANSWER)), encoding="deflate")),
    "HAR, brotli": har(entry(content=binary(brotli.compress(ANSWER)), encoding="br")),
    "HAR, streamed": har(entry(content={"text": as_sse(REPLY)})),
    "HAR among other traffic": har(
        entry(method="OPTIONS", text=""),
        entry("https://api.anthropic.com/v1/messages/count_tokens"),
        entry("https://chat.example.com/v1/messages", '{"messages": [{"role": "user"}]}', headers={}),
        entry("https://errors.example.com/report"),
        entry("https://api.openai.com/v1/chat/completions"),
        None,
        entry(),
    ),
    "vcrpy": in_yaml(vcrpy(ANSWER.decode())),
    "vcrpy, gzip": in_yaml(vcrpy(gzip.compress(ANSWER), "gzip")),
    "vcrpy, CRLF": in_yaml(vcrpy()).replace("\n", "\r\n"),
    "vcrpy, JSON": json.dumps(vcrpy(ANSWER.decode()), indent=4),
    "vcrpy, Python's tags": in_yaml(vcrpy()).replace("method: ", "method: !!python/unicode "),
    "vcrpy, parsed bodies": in_yaml(with_parsed_bodies()),
    "Ruby": in_yaml(ruby({"encoding": "ASCII-8BIT", "string": ANSWER})).replace("!!binary", "!binary"),
    "Ruby, exact bytes": json.dumps(ruby({"encoding": "ASCII-8BIT", "base64_string": in_base64(ANSWER)})),
    "go-vcr": in_yaml(go_vcr()),
    "request and response": logged(status_code=200, response=REPLY),
    "response with headers": logged(response={"status": 200, "headers": {"set-cookie": KEY}, "body": as_sse(REPLY)}),
    "response as text": logged(response={"status": 200, "text": ANSWER.decode()}),
    "raw stream": logged(response={"status_code": 200, "body_raw": as_sse(REPLY)}),
    "camel case, headers in pairs": json.dumps(
        {"url": URL, "time": TIME, "headers": [*HEADERS.items()], "requestBody": TEXT}
        | {"statusCode": 200, "responseBody": ANSWER.decode()}
    ),
    "request_headers": json.dumps(
        {"uri": URL, "ts": TIME, "request_headers": HEADERS, "request_body": BODY, "status": 200, "response": REPLY}
    ),
    "lines among other traffic": "\n".join(
        json.dumps(line)
        for line in [
            {"url": "https://api.openai.com/v1/chat/completions", "request": CHAT},
            {"request": {"url": "https://api.openai.com/v1/responses", "body": {"model": "gpt-5", "input": "Hi"}}},
            {"path": "/v1/chat/completions", "request": CHAT},
            {"url": "https://sms.example.com/push", "headers": {}, "body": {"to": "u", "messages": [{"text": "Hi"}]}},
            {"url": "https://chat.example.com/v2/chat", "request": BODY | {"model": "command-a"}},
            {"url": "/model/amazon.nova-pro-v1:0/invoke", "request": {"messages": BODY["messages"]}},
            {"path": "/v1/messages/count_tokens?beta=true", "request": BODY},
            LINE,
        ]
    ),
    "chunks": logged(status="200", response={"chunks": as_events(REPLY)}),
    "our own line": json.dumps(LINE),
}


def log_of(text, **options):
    log = Log([("log", io.BytesIO(text if isinstance(text, bytes) else text.encode()))], **options)
    return list(log), [(each.error.cause, each.error.line) for each in log.skipped]


def refusal(text, **options):
    with pytest.raises(ReadError) as caught:
        log_of(text, **options)
    return caught.value


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_line_and_no_key(form):
    assert log_of(FORMS[form]) == ([LINE], [])


def test_headers_that_a_recorder_filtered_are_unknown():
    [line] = read(in_yaml(vcrpy(headers={"Accept": "application/json"})))
    assert "headers" not in line


@pytest.mark.parametrize(
    "address", [{"url": "https://gateway.example/claude"}, {"path": "/api/chat"}, {"path": "/app/count_tokens.py"}]
)
def test_a_request_to_claude_is_checked_at_any_address(address):
    assert read(json.dumps(address | {"request": BODY})) == [BODY]


@pytest.mark.parametrize("address", [{}, {"url": URL}])
def test_another_format_is_listed_unless_it_went_to_another_service(address):
    assert log_of(f"{json.dumps(LINE)}\n{json.dumps(address | {'request': CHAT})}") == ([LINE], [("other-format", 2)])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (TEXT[:-1] + ",}", "body-not-json"),
        (TEXT.replace("1024", "NaN"), "body-not-json"),
        (TEXT[:-2], "body-not-recorded"),
        ('{"system": "Use {braces}', "body-not-recorded"),
        (TEXT[:-1] + "... (truncated)", "body-not-recorded"),
    ],
    ids=["comma", "NaN", "cut after a brace", "cut in a string", "shortened"],
)
def test_the_recorder_is_blamed_only_for_a_body_that_is_not_whole(body, cause):
    assert refusal(har(entry(text=body, status=400))).cause == cause


def test_a_line_whose_body_is_not_json_says_so():
    assert refusal(json.dumps({"request_body": TEXT[:-1] + ",}", "status": 400})).cause == "body-not-json"


@pytest.mark.parametrize("form", ["HAR", "vcrpy", "our own line"])
def test_a_file_in_another_encoding_is_refused_as_that(form):
    assert refusal(FORMS[form].replace("Monday", "lunedì").encode("cp1252")).cause == "encoding"


def test_a_reply_in_another_encoding_is_left_out():
    [line] = read(FORMS["HAR"].replace("One moment", "Un caffè").encode("cp1252"))
    assert (line["status"], "response" in line) == (200, False)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8"])
@pytest.mark.parametrize(
    "text",
    [
        har(entry(), entry()),
        in_yaml({"interactions": vcrpy()["interactions"] + vcrpy()["interactions"]}),
        f"{json.dumps(LINE)}\n" * 2,
    ],
    ids=["HAR", "cassette", "lines"],
)
def test_a_cut_inside_a_character_is_a_cut_like_any_other(text, encoding):
    start = text[: text.rindex("Monday")]
    lines, skipped = log_of(f"{start}è".encode(encoding)[:-1])
    assert (lines, skipped) == ([LINE], log_of(start)[1])


def test_a_stream_that_holds_only_an_error_costs_nothing():
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    lines = read(logged(status=200, response=f"event: error\ndata: {json.dumps(error)}\n\n"))
    assert (lines[0]["status"], check(lines).totals.written_tokens) == (529, 0)


def test_an_error_about_a_key_is_not_kept():
    error = {"type": "error", "error": {"type": "authentication_error", "message": f"Wrong key {KEY}"}}
    [line] = read(har(entry(content={"text": json.dumps(error)}, status=401)))
    assert (line["status"], "response" in line) == (401, False)


def test_a_header_can_name_the_conversation():
    [line], _ = log_of(har(entry(headers=HEADERS | {"X-Chat": "7"})), group_by="headers.x-chat")
    assert line["conversation_id"] == "7"


def test_a_call_without_its_body_is_skipped_with_its_line():
    text = har(entry(), entry(text=TEXT[:200]))
    second = text.count("\n", 0, text.rindex("startedDateTime"))
    assert log_of(text) == ([LINE], [("body-not-recorded", second)])


@pytest.mark.parametrize(
    "text",
    [
        har(entry(), entry())[:-900],
        in_yaml(vcrpy()).removesuffix("version: 1\n") + "- request:\n    body: 'cut",
        gzip.compress(f"{json.dumps(LINE)}\n".encode()) + gzip.compress(json.dumps(LINE).encode())[:-60],
    ],
    ids=["HAR", "cassette", "gzip"],
)
def test_a_recording_that_is_cut_off_is_read_up_to_there(text):
    lines, skipped = log_of(text)
    assert (lines, [cause for cause, _ in skipped]) == ([LINE], ["damaged-recording"])


@pytest.mark.parametrize("cassette", [vcrpy(), ruby({"string": as_sse(REPLY)}), go_vcr()], ids=["vcrpy", "Ruby", "Go"])
@pytest.mark.parametrize("cut_before", ["X-Api-Key:", "response:", "last field"])
def test_a_cassette_whose_cut_leaves_valid_yaml_is_still_reported(cassette, cut_before):
    text = in_yaml({name: value + copy.deepcopy(value) for name, value in cassette.items() if name != "version"})
    marks = ["code:", "recorded_at:"] if cut_before == "last field" else [cut_before]
    lines, skipped = log_of(text[: max(map(text.rfind, marks))])
    assert (lines[0], skipped[-1][0]) == (LINE, "damaged-recording")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (har(), "no-traffic"),
        (har(entry("https://example.com/")), "no-traffic"),
        (har(entry("https://api.openai.com/v1/chat/completions"), entry("https://example.com/")), "other-format"),
        ("interactions: []\nversion: 1\n", "no-traffic"),
        ("interactions:\n- " + "[" * 200 + "]" * 200, "too-deep"),
        ("interactions:\n- &a [*a]", "damaged-recording"),
        (b"\x1f\x8b not gzip after all", "damaged-recording"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_recording_without_a_request_says_why(text, cause):
    assert refusal(text).cause == cause


def test_a_tag_runs_nothing(tmp_path):
    assert refusal(f"interactions:\n- !!python/object/apply:os.mkdir ['{tmp_path}/made']").cause == "no-traffic"
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "text",
    [
        gzip.compress(b" " * 200_000 + TEXT.encode()),
        har(entry(content=binary(gzip.compress(b" " * 200_000)))),
        har(entry(content=binary(brotli.compress(b" " * 200_000)), encoding="br")),
        har(*[entry(content=binary(gzip.compress(b" " * 60_000)))] * 2),
        "interactions:\n- &a0 word\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
        json.dumps({"count": 1, "latest": [], "draft": f"{json.dumps(OUTLINE)}\n{TEXT}"}),
    ],
    ids=["file", "gzip body", "brotli body", "bodies together", "aliases", "practice calls"],
)
def test_what_a_log_expands_to_can_be_limited(text):
    assert refusal(text, most_expanded=100_000).cause == "expands-too-far"


def test_gzip_that_expands_too_far_is_refused_before_a_line_is_parsed():
    log = Log([("log", io.BytesIO(gzip.compress(f"{TEXT}\n".encode() + b"{}\n" * 100_000)))], most_expanded=100_000)
    with pytest.raises(ReadError, match="Once unpacked"):
        next(iter(log))


def test_an_archives_entries_are_taken_in_the_order_of_their_times():
    later = entry(text=json.dumps(follow_up())) | {"startedDateTime": "2027-01-02T09:00:01-01:00"}
    assert [line["body"] for line in read(har(later, entry()))] == [BODY, follow_up()]


@pytest.mark.parametrize("blot", ["[REDACTED]", "<filtered>", "********"])
@pytest.mark.parametrize("name", API_HEADERS)
def test_headers_that_a_logger_blotted_out_are_unknown(name, blot):
    headers = API_HEADERS | {name: blot}
    for text in (json.dumps(LINE | {"headers": headers}), har(entry(headers=headers))):
        assert read(text) == [{field: value for field, value in LINE.items() if field != "headers"}]


MODEL = "us.anthropic.claude-sonnet-5-6"
BEDROCK_BODY = {name: value for name, value in BODY.items() if name != "model"}
BEDROCK_BODY |= {"anthropic_version": "bedrock-2023-05-31"}


def invocation(model=MODEL, operation="InvokeModel", body=BEDROCK_BODY, output=REPLY, **more):
    record = {"schemaType": "ModelInvocationLog", "timestamp": TIME, "operation": operation, "modelId": model}
    sent = {"inputBodyJson": body} if body else {"inputBodyS3Path": "s3://logs/data/1_input.json.gz"}
    return json.dumps(record | {"input": sent, "output": {"outputBodyJson": output}} | more)


@pytest.mark.parametrize(
    "text",
    [
        invocation(),
        invocation(operation="InvokeModelWithResponseStream", output=as_events(REPLY)),
        f"{TIME} {invocation()}\n{TIME} {invocation('amazon.titan-embed-text-v2:0', body={'inputText': 'Hi'})}",
        json.dumps({"events": [{"timestamp": 1798884009000, "message": invocation()}]}, indent=2),
        json.dumps([{"@timestamp": "2027-01-02 10:00:09.000", "@message": json.loads(invocation())}], indent=2),
        json.dumps([{"@message": invocation()}]),
        json.dumps({"results": [[{"field": "@ptr", "value": "Cm"}, {"field": "@message", "value": invocation()}]]}),
        "".join(json.dumps({"logEvents": [{"message": each}]}) for each in ("CWL CONTROL MESSAGE", invocation())),
        f"{invocation('meta.llama4', 'Converse')}\n{invocation()}\n{invocation(operation='CountTokens')}",
    ],
    ids=[
        "plain",
        "streamed",
        "exported",
        "filter-log-events",
        "Insights",
        "Insights as text",
        "get-query-results",
        "Firehose",
        "among other models",
    ],
)
def test_a_bedrock_log_gives_the_platform_the_model_and_the_answer(text):
    [line], skipped = log_of(text)
    assert (line["platform"], line["body"]["model"], line["timestamp"], skipped) == ("bedrock", MODEL, TIME, [])
    assert (line["response"], check([line]).requests[0].verdict) == (REPLY, "accepted")


def test_an_invocation_that_the_log_service_cut_short_is_listed():
    events = [{"message": invocation()}, {"message": invocation()[:400]}]
    lines, skipped = log_of(json.dumps({"events": events}))
    assert (len(lines), len(skipped)) == (1, 1)


def test_bedrock_calls_that_cannot_be_checked_are_listed():
    lines = [
        invocation(output=None, errorCode="ValidationException"),
        invocation(body=None),
        invocation(MODEL, "Converse"),
    ]
    [line], skipped = log_of("\n".join(lines))
    assert (line["status"], skipped) == (400, [("body-not-recorded", 2), ("other-format", 3)])


def test_bedrocks_binary_stream_is_read():
    chunks = (json.dumps({"bytes": in_base64(json.dumps(each).encode()), "p": "abc"}) for each in as_events(REPLY))
    frames = b"".join(b"\0\0\x01\xfe:event-type chunk" + chunk.replace(" ", "").encode() for chunk in chunks)
    url = f"https://bedrock-runtime.us-east-1.amazonaws.com/model/{MODEL}/invoke-with-response-stream"
    [line] = read(har(entry(url, json.dumps(BEDROCK_BODY), binary(frames), headers={"Authorization": KEY})))
    assert (line["platform"], line["body"]["model"], line["response"]) == ("bedrock", MODEL, REPLY)


VERTEX_PATH = "/v1/projects/p/locations/us/publishers/anthropic/models/claude-sonnet-5-6:rawPredict"
VERTEX_BODY = BEDROCK_BODY | {"anthropic_version": "vertex-2023-10-16"}


@pytest.mark.parametrize(
    ("url", "body", "platform"),
    [
        (f"https://bedrock-runtime-fips.us-east-1.amazonaws.com/model/{MODEL}/invoke", BEDROCK_BODY, "bedrock"),
        (f"https://vpce-1.bedrock-runtime.eu-west-1.vpce.amazonaws.com/model/{MODEL}/invoke", BEDROCK_BODY, "bedrock"),
        (f"http://127.0.0.1:8080/model/{MODEL}/invoke-with-response-stream", BEDROCK_BODY, "bedrock"),
        (f"https://aiplatform.us.rep.googleapis.com{VERTEX_PATH}", VERTEX_BODY, "vertex"),
        (f"http://127.0.0.1:8080{VERTEX_PATH}?alt=sse", VERTEX_BODY, "vertex"),
        ("https://gateway.example.com/model/claude/v1/messages", BODY, None),
    ],
    ids=["FIPS", "private endpoint", "Bedrock by proxy", "multi-region", "Vertex by proxy", "gateway"],
)
def test_a_platform_is_known_by_its_path_on_any_host(url, body, platform):
    [line] = read(har(entry(url, json.dumps(body), headers={}, status=0, content={"size": 0})))
    assert (line.get("platform"), check([line]).requests[0].verdict) == (platform, "accepted")


@pytest.mark.parametrize(
    ("platform", "names", "body"),
    [
        ("bedrock", ("recordId", "modelInput", "modelOutput"), BEDROCK_BODY),
        ("vertex", ("custom_id", "request", "response"), VERTEX_BODY),
    ],
)
def test_a_clouds_batch_file_is_a_batch_on_that_platform(platform, names, body):
    edited = body | {name: follow_up(day="Tuesday")[name] for name in ("system", "messages")}
    items = ("a", body, REPLY), ("b", edited)
    lines = read("\n".join(json.dumps(dict(zip(names, item, strict=False))) for item in items))
    first, second = check(lines, model="claude-sonnet-5-6").requests
    assert [line["platform"] for line in lines] == [platform] * 2
    assert (first.cache.is_recorded, second.verdict, second.findings[0].outcome) == (True, "accepted", "thinking-lost")


ITEMS = [{"custom_id": "a", "params": BODY}, {"custom_id": "b", "params": follow_up(day="Tuesday")}]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, ITEMS)),
        json.dumps({"requests": ITEMS}),
        json.dumps({"headers": HEADERS, "body": {"requests": ITEMS}}),
        har(entry("https://api.anthropic.com/v1/messages/batches", json.dumps({"requests": ITEMS}))),
    ],
    ids=["lines", "body", "envelope", "HAR"],
)
def test_in_a_batch_a_prefix_mismatch_is_no_400(text):
    first, second = check(read(text)).requests
    assert (first.verdict, second.verdict, second.findings[0].outcome) == ("accepted", "accepted", "thinking-lost")


def test_a_recorded_error_is_kept():
    [line] = read(json.dumps({"request": BODY, "response": REFUSAL | {"request_id": "req_1"}}))
    assert line == {"status": 400, "response": REFUSAL, "body": BODY}


def test_a_replys_text_does_not_hide_the_usage_beside_it():
    [line] = read(json.dumps({"request": BODY, "response": {"text": "Open.", "usage": REPLY["usage"]}}))
    assert line["response"] == {"usage": REPLY["usage"]}


def test_a_line_about_something_else_is_no_request():
    other = {"timestamp": TIME, "status": 200, "body": {"orders": []}}
    assert log_of(f"{json.dumps(other)}\n{TEXT}") == ([BODY], [])


def test_a_folder_gives_its_logs_in_the_order_of_their_numbers(tmp_path):
    files = {
        "10.json": json.dumps(request(day="10")),
        "2.json": json.dumps(request(day="2")),
        "2.response.json": json.dumps(REPLY),
        "older/app.log.1": json.dumps(request(day="older")),
        "older/cut.json": TEXT[:-9],
        "older/empty.log": "",
        "README.md": TEXT,
        ".cache/1.json": TEXT,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    log = Log(open_paths([tmp_path]))
    assert list(log) == [request(day=day) for day in ("2", "10", "older")]
    assert [(each.file, each.error.cause) for each in log.skipped] == [(str(tmp_path / "older/cut.json"), "cut-off")]


@given(st.sampled_from(sorted(FORMS)), st.integers(0, 10**6), st.integers(0, 40), st.sampled_from(DEBRIS))
def test_a_damaged_recording_is_checked_or_refused_and_shows_no_key(form, place, length, debris):
    data = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    data = data.replace(POLICY.encode(), b"")
    place %= len(data)
    try:
        shown = check(log_of(data[:place] + debris + data[place + length :])[0]).to_dict()
    except ReadError as error:
        shown = error.to_dict()
    assert KEY not in str(shown)
