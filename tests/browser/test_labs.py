from zipfile import ZipFile

import pytest
from django.core.signals import request_started
from playwright.sync_api import expect

from tests.browser import room as rooms
from tests.browser.bench import button, wait_until
from tests.browser.checks import assert_accessible, assert_focus_kept, assert_no_sideways_scroll
from tests.browser.labs import choose, code_in, editor, open_lab, paste, run, type_code
from tests.browser.lessons import activate, tab_to
from tests.learning.labs import lab, page_of
from tests.workshops.support import at, go
from tutorial.learning.models import Attempt
from tutorial.workshops.plans import PlanStep
from tutorial.workshops.rooms import open_room

BOTH = pytest.mark.parametrize("syntax", ["python", "typescript"])
MISTAKES = {
    "python": {
        "syntax": "x = 1\nclass Builder(:\n    pass",
        "raises": "class Builder:\n    def __init__(self, start):\n        print('<b>hi</b>', 1)\n        start['no']",
        "floods": "print('x' * 50_000)",
        "loops": "print('before', end='')\nwhile True:\n    pass",
    },
    "typescript": {
        "syntax": "const x = 1;\nclass Builder ( {\n}",
        "raises": "export class Builder {\nconstructor(start: any) {\nconsole.log('<b>hi</b>', 1);\nstart.no.no;\n}}",
        "floods": "console.log('x'.repeat(50_000));",
        "loops": "console.log('before');\nwhile (true) {}",
    },
}


@BOTH
def test_the_first_lab_is_solved_by_typing(page, syntax):
    open_lab(page, syntax)
    run(page)
    expect(page.locator("#lab-goals [data-goal=accepted]")).to_have_attribute("data-met", "false")
    expect(page.locator(".story-events li").last).to_have_attribute("data-method", "request")
    expect(page.locator("#story-strip [data-outcome=rejected]").first).to_be_visible()
    expect(page.get_by_role("link", name="Learn this")).to_be_visible()
    assert_accessible(page)
    assert not Attempt.objects.exists()

    type_code(page, lab().solution[syntax])
    run(page)
    expect(page.locator(".solved")).to_be_visible()
    expect(page.locator("#lab-goals [data-met=true]")).to_have_count(len(lab().goals))
    expect(editor(page)).to_be_focused()
    assert_accessible(page)
    assert Attempt.objects.values_list("help", "answer").get() == (
        "unaided",
        {"language": syntax, "code": code_in(page)},
    )

    with page.expect_download() as download:
        button(page, "Download it with a test and an agent loop").click()
    with ZipFile(download.value.path()) as archive:
        assert code_in(page) in [archive.read(name).decode() for name in archive.namelist()]


@BOTH
def test_mistakes_point_at_their_line_and_an_endless_loop_is_stopped(page, syntax):
    mistakes, printed = MISTAKES[syntax], page.locator("#lab-printed")
    open_lab(page, syntax)
    for name, line in (("syntax", 2), ("raises", 4)):
        run(page, mistakes[name])
        expect(page.locator(".faulty-line")).to_have_text(mistakes[name].splitlines()[line - 1])
        button(page, f"Go to line {line}").click()
        expect(editor(page)).to_be_focused()
    assert printed.text_content() == "<b>hi</b> 1\n"
    assert_accessible(page)

    run(page, mistakes["floods"])
    assert printed.text_content() == "x" * 10_000
    expect(page.locator("#lab-output-cut")).to_be_visible()

    workers = set(page.workers)  # with those of Python, which the page began to load before the choice
    run(page, mistakes["loops"])
    expect(page.locator("[data-halt=overrun]")).to_contain_text("Look for a loop that never ends.")
    expect(printed).to_have_text("before")
    run(page, lab().solution[syntax])
    expect(page.locator(".solved")).to_be_visible()
    wait_until(page, lambda: len(workers - set(page.workers)) >= 2)  # Chromium gives a busy worker two seconds to end
    ended = sorted(worker.url.partition(":")[0] for worker in workers - set(page.workers))
    assert ended == ["data", "http"]  # the learner's worker, and the gate before it


def test_requests_beyond_the_servers_limit_still_get_their_story(page, settings):
    settings.PASTE_LIMIT = settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
    solution = lab().solution["typescript"]
    open_lab(page, "typescript")
    run(page, "const shared = [];\n" + solution.replace("messages: Message[] = []", "messages = shared"))
    expect(page.locator(".finding-problem")).to_contain_text("a list that all builders share")
    expect(page.locator("#lab-goals [data-met=true]")).to_have_count(0)
    run(page, solution.replace("...this.start,", '...this.start, padding: "€".repeat(300_000),'))
    expect(page.locator("[data-halt=oversize]")).to_contain_text("more than this server can check")


def test_a_run_waits_for_a_busy_server(new_context):
    page = new_context().new_page()
    open_lab(page, "typescript")
    page.route("**/run/", lambda route: route.fulfill(status=503), times=2)
    run(page, lab().solution["typescript"])
    expect(page.locator(".solved")).to_be_visible()


def test_an_endless_recursion_in_python_points_at_its_line(page):
    open_lab(page, "python")
    run(page, lab().starter["python"].replace("return {", "return self.request() or {"))
    expect(page.locator(".finding-problem")).to_contain_text("RecursionError")
    expect(page.locator(".faulty-line")).to_contain_text("self.request()")


PROBES = """
const site = "SITE/healthz?from-the-worker";
const threw = (act) => { try { act(); return "reached"; } catch { return "refused"; } };
const settled = (promise) => promise.then(() => "reached", () => "refused");
const event = (open, name) => settled(new Promise((yes, no) => Object.assign(open(), { [name]: yes, onerror: no })));
const inner = `fetch("${site}", { mode: "no-cors" }).then(() => postMessage(1), () => { reportError(new Error()); })`;
let asked;
export class Builder {
  async probe() {
    console.log("fetch", await settled(fetch(site, { mode: "no-cors" })));
    console.log("import", await settled(eval("(address) => import(address)")(site)));
    console.log("xhr", threw(() => { const x = new XMLHttpRequest(); x.open("GET", site, false); x.send(); }));
    console.log("socket", await event(() => new WebSocket(site.replace("http", "ws")), "onopen"));
    console.log("events", await event(() => new EventSource(site), "onopen"));
    console.log("font", await settled(new FontFace("f", `url(${site})`).load()));
    console.log("worker", await event(() => new Worker(`data:text/javascript,${escape(inner)}`), "onmessage"));
    console.log("drafts", threw(() => indexedDB.open("midturn")));
  }
  user() { return (asked ??= this.probe()); }
  notice() { return this.user(); }
}
"""
PYTHON_PROBES = """
import js
def attempt(name, act):
    try:
        act()
    except Exception:
        return print(name, "refused")
    print(name, "reached")
def xhr():
    request = js.XMLHttpRequest.new()
    request.open("GET", "SITE/healthz?from-the-worker", False)
    request.send()
attempt("xhr", xhr)
attempt("drafts", lambda: js.indexedDB.open("midturn"))
"""


def test_a_learners_code_reaches_neither_the_site_nor_its_storage(browser, live_server):
    """In a context of its own, since the usual one fails a test on any violation of a policy."""
    queries = []

    def note(environ, **_details):
        queries.append(environ["QUERY_STRING"])

    request_started.connect(note)
    with browser.new_context(base_url=live_server.url) as context:
        page = context.new_page()
        page.goto("/healthz?from-the-page")
        for syntax, probes, count in (("typescript", PROBES, 8), ("python", PYTHON_PROBES, 2)):
            open_lab(page, syntax)
            run(page, probes.replace("SITE", live_server.url))
            assert page.locator("#lab-printed").text_content().split()[1::2] == ["refused"] * count
    request_started.disconnect(note)
    assert set(filter(None, queries)) == {"from-the-page"}


def test_drafts_survive_a_reload_and_either_language_and_go_with_the_record(page):
    drafts = {"python": "# mine", "typescript": f"{lab().solution['typescript']}// mine"}
    open_lab(page, "python")
    paste(page, drafts["python"])
    choose(page, "typescript")
    run(page, drafts["typescript"])
    page.get_by_role("link", name="Italiano").click()
    expect(page.locator("html")).to_have_attribute("lang", "it")
    assert code_in(page) == drafts["typescript"]
    choose(page, "python")
    page.reload()
    assert code_in(page) == drafts["python"]
    page.locator("[data-do=reset]").click()
    assert code_in(page) == lab().starter["python"]
    page.locator("[data-do=undo]").click()
    assert code_in(page) == drafts["python"]

    page.goto("/en/me/delete/")
    page.locator("main form button").click()
    page.wait_for_url("**/en/me/")
    for syntax in drafts:
        open_lab(page, syntax)
        assert code_in(page) == lab().starter[syntax]
    assert not Attempt.objects.exists()


def test_undo_brings_replaced_code_back_after_a_reload_and_loses_nothing_itself(page):
    def undo_after_reload():
        page.reload()
        page.locator("#lab.is-ready [data-do=undo]").click()
        return code_in(page)

    open_lab(page, "typescript")
    paste(page, "// first")
    button(page, "Reset").click()
    paste(page, "// second")
    assert [undo_after_reload(), undo_after_reload()] == ["// first", "// second"]


def test_a_draft_at_home_and_one_from_a_workshop_are_both_within_reach(page, host):
    room, offer = open_room(host, "Friday", [PlanStep("lab", lab().id, 15)]), page.locator("#lab-workshop-newer")
    go(room, "1.work")
    open_lab(page, "typescript")
    expect(button(page, "Load my code from the workshop")).to_have_count(0)
    paste(page, "// at home")
    page.goto(f"/en/join/{room.code}/")
    page.get_by_label("Nickname").fill("Sam")
    button(page, "Join the room").click()
    choose(page, "typescript")
    paste(page, "// at the workshop")
    page.goto(page_of())
    assert code_in(page) == "// at home"
    assert_accessible(page)
    offer.get_by_role("button").click()
    expect(offer).to_be_hidden()
    page.reload()
    assert code_in(page) == "// at the workshop"
    button(page, "Undo").click()
    assert code_in(page) == "// at home"
    button(page, "Load my code from the workshop").click()
    assert code_in(page) == "// at the workshop"


def test_a_lab_passed_with_help_can_be_written_again_from_its_starter(page):
    open_lab(page, "typescript")
    page.locator("[name=help]").click()
    expect(page.locator(".hint-given")).to_be_visible()
    run(page, lab().solution["typescript"])
    page.locator("#lab-panes [data-to-pane=task]").click()
    page.get_by_role("link", name="Write it again without help").click()
    page.wait_for_url("**/?again=1")
    assert code_in(page) == lab().starter["typescript"]
    expect(page.locator("#help")).to_have_count(0)
    run(page, lab().solution["typescript"])
    expect(page.locator("#lab-passed")).to_contain_text("You passed this lab without help.")


def test_a_second_tab_follows_the_draft(page, context):
    other = context.new_page()
    for each in (other, page):
        open_lab(each, "typescript")
    paste(page, "// newer")
    other.bring_to_front()
    expect(editor(other)).to_have_text("// newer")


def test_help_and_the_solution_work_by_keyboard(page):
    open_lab(page, "typescript")
    for given in range(1, len(lab().hints) + 2):
        activate(page, page.locator("[name=help]"))
        expect(page.locator(".hint-given")).to_have_count(given)
        assert_focus_kept(page)
    expect(page.locator(".code-diff:visible ins").first).to_contain_text("+")
    assert code_in(page) == lab().starter["typescript"]
    assert_accessible(page)
    activate(page, page.locator("[data-load-code]:visible"))
    tab_to(page, editor(page))
    page.keyboard.press("Tab")
    expect(button(page, "Run")).to_be_focused()
    run(page)
    expect(page.locator("#lab-passed")).to_contain_text("after seeing the solution")

    page.context.clear_cookies(name="midturn_learner")
    page.reload()
    for action in ("reset", "undo"):
        page.locator(f"#lab.is-ready [data-do={action}]").click()
    run(page)
    expect(page.locator("[data-unrecorded]")).to_be_visible()


def test_tab_indents_for_someone_at_work_and_escape_lets_it_leave(page):
    open_lab(page, "python")
    paste(page, "pass")
    for key, code in (("Tab", "    pass"), ("Tab", "        pass"), ("Shift+Tab", "    pass")):
        page.keyboard.press(key)
        assert code_in(page) == code
    button(page, "Run").focus()
    for key in ("Shift+Tab", "Tab"):  # only passing through
        page.keyboard.press(key)
    expect(button(page, "Run")).to_be_focused()
    editor(page).click()
    for key in ("Shift+Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(button(page, "Run")).to_be_focused()
    assert code_in(page) == "pass"


@pytest.mark.parametrize(("before", "pause"), [("Control+a", 0), ("End", 60_000)], ids=["selection", "slow"])
def test_escape_lets_tab_leave_over_a_selection_and_after_any_pause(page, before, pause):
    page.clock.install()
    open_lab(page, "python")
    paste(page, "pass")
    for key in (before, "Escape"):
        page.keyboard.press(key)
    page.clock.fast_forward(pause)
    page.keyboard.press("Tab")
    expect(button(page, "Run")).to_be_focused()
    assert code_in(page) == "pass"


@pytest.mark.parametrize("width", [1280, 390])
def test_the_editor_and_the_hints_are_a_few_keys_away_and_long_lines_wrap(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    page.goto(page_of())
    activate(page, button(page, "Skip to the editor").first)
    expect(editor(page)).to_be_focused()
    choose(page, "typescript")
    run(page, f"{lab().starter['typescript']}// {'long ' * 60}")
    page.locator("#lab-result-pane").focus()
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    expect(button(page, "Skip to the hints")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("[name=help]")).to_be_focused()
    for given in range(1, len(lab().hints) + 2):
        activate(page, page.locator("[name=help]"))
        expect(page.locator(".hint-given")).to_have_count(given)
    activate(page, page.locator("[data-load-code]:visible"))
    expect(editor(page)).to_be_focused()
    assert page.locator(".cm-scroller").evaluate("(box) => box.scrollWidth <= box.clientWidth")


def test_loading_shows_its_progress_and_can_be_tried_again(page):
    held = []
    page.route("**/sucrase.min.mjs", lambda route: held.append(route))
    page.route("**/pyodide/*", lambda route: route.abort())
    open_lab(page, "typescript")
    page.wait_for_function(
        "() => { const { position } = document.getElementById('lab-progress'); return position > 0 && position < 1 }"
    )
    expect(page.locator("#lab-status")).to_have_text("Loading TypeScript…")
    assert_accessible(page)
    wait_until(page, lambda: held)
    held[0].abort()
    expect(page.locator("#lab-status")).to_contain_text("could not be loaded")
    page.unroute("**/sucrase.min.mjs")
    button(page, "Run").click()
    expect(page.locator(".story")).to_be_visible()

    page.route("**/run/", lambda route: route.abort())
    button(page, "Run").click()
    expect(page.locator("#lab-notice")).to_contain_text("The server is not answering.")


def test_a_phone_reads_a_lab_and_skips_it_without_fetching_python(new_context):
    phone, fetched = new_context(**rooms.PHONE).new_page(), []
    phone.on("request", lambda request: fetched.append(request.url))
    phone.goto(page_of(language="it"))
    expect(phone.locator("#lab.is-ready .lab-task .goals")).to_be_visible()
    assert_no_sideways_scroll(phone)
    assert_accessible(phone)
    phone.locator("[rel=next]").click()
    phone.wait_for_url("**/?end")
    assert [url for url in fetched if "pyodide" in url] == []


def test_a_room_does_a_lab_over_plain_http_and_the_draft_goes_home(page, new_context, live_server, host, settings):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "room.test"]
    room = open_room(host, "Friday", [PlanStep("lab", lab().id, 15)])
    phone = rooms.join(new_context, live_server, room.code, "Sam")
    rooms.sign_in(page)
    page.goto(at("console", room))
    go(room, "1.work")
    phone.locator("#lab.is-ready .lab-narrow [data-to-pane=code]").click()
    choose(phone, "typescript")
    draft = f"{lab().starter['typescript']}// at the workshop"
    run(phone, draft)
    expect(phone.locator(".story")).to_be_visible()
    assert_focus_kept(phone)
    assert_no_sideways_scroll(phone)
    expect(page.locator("[data-goal=accepted] b")).to_have_text("1")
    for each in (page, phone):
        assert_accessible(each)
    go(room, "1.reveal")
    with phone.expect_popup() as home:
        phone.get_by_role("link", name="Carry on with your own code").click()
    assert code_in(home.value) == draft
