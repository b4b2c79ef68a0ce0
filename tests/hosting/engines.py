"""Drive Firefox and WebKitGTK as Debian ships them, which Playwright cannot: it needs builds of its own.

Both take WebDriver's commands. WebKit's driver speaks them over HTTP, and Firefox over its Marionette socket, since
Debian has no geckodriver.
"""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from tests.programs import eventually, is_listening, program, running
from tests.server import free_port
from tests.visitor import Visitor

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
COMMANDS = {  # Marionette's name, and the path over HTTP
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "ElementClick": "element/{id}/click",
    "ElementSendKeys": "element/{id}/value",
}
NOT_YET = ("stale element reference", "element not interactable", "element click intercepted")
FIND = """
const [selector, text] = arguments;
const isShown = (each) => each.getClientRects().length && each.textContent.includes(text);
return [...document.querySelectorAll(selector)].find(isShown) ?? null;
"""
# WebKit's driver does not scroll to an element that is only just out of sight, and may press without a click following.
# If the page moves meanwhile, the click lands elsewhere and does not count.
AIM = """
const [element] = arguments;
element.scrollIntoView({ block: "center", behavior: "instant" });
window.awaitsClick = true;
const note = ({ target }) => (window.awaitsClick = !element.contains(target));
addEventListener("click", note, { capture: true, once: true });
"""


class CommandError(Exception):
    pass


class Page:
    def __init__(self, send):
        self._send = send

    def goto(self, url):
        self._send("Navigate", url=url)

    def run(self, script, *arguments):
        return self._send("ExecuteScript", script=script, args=arguments)

    def wait_for(self, selector, text=""):
        return eventually(lambda: self.run(FIND, selector, text))[ELEMENT]

    def click(self, selector, text=""):
        """Like Playwright, it tries again while the element is being replaced or is still scrolling into view."""

        def is_clicked():
            try:
                element = self.wait_for(selector, text)
                self.run(AIM, {ELEMENT: element})
                self._send("ElementClick", id=element)
            except CommandError as error:
                if not any(words in str(error) for words in NOT_YET):
                    raise
                return False
            return not self.run("return window.awaitsClick")

        eventually(is_clicked)

    def type(self, selector, keys):
        self._send("ElementSendKeys", id=self.wait_for(selector), text=keys)


def _at_home(folder):
    return os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(folder))


@contextmanager
def firefox(folder):
    port = free_port()
    preferences = {
        "marionette.port": port,
        "datareporting.policy.dataSubmissionEnabled": False,
        "app.normandy.enabled": False,
        "app.shield.optoutstudies.enabled": False,
        # Whatever is not for loopback goes to a proxy that is not there.
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": free_port(),
        "network.proxy.socks5_remote_dns": True,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program("firefox-esr", "firefox-esr"), "--headless", "--marionette", "--profile", folder]
    with running(*command, env=_at_home(folder)):
        eventually(lambda: is_listening(port))
        with socket.create_connection(("127.0.0.1", port), timeout=120) as line, line.makefile("rb") as replies:

            def receive():
                return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1), b":")) or 0)))

            def send(name, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{name}", parameters])
                line.sendall(f"{len(message)}:{message}".encode())
                _kind, _number, error, result = receive()
                if error:
                    raise CommandError(f"{error['error']}: {error['message']}")
                return result.get("value")

            receive()  # its greeting
            send("NewSession")
            yield Page(send)


@contextmanager
def webkit(folder):
    port, driver = free_port(), program("WebKitWebDriver", "webkit2gtk-driver")
    screen = [program("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with running(*screen, stdout=subprocess.PIPE) as display:
        own = {"DISPLAY": f":{int(display.stdout.readline())}", "GDK_BACKEND": "x11", "no_proxy": "127.0.0.1"}
        with running(driver, f"--port={port}", env=_at_home(folder) | own):
            eventually(lambda: is_listening(port))

            def post(path, parameters):
                reply = Visitor(f"http://127.0.0.1:{port}").ask(path, json.dumps(parameters).encode())
                if reply.status != 200:
                    raise CommandError(reply.text)
                return reply.json()["value"]

            session = post("/session", {"capabilities": {}})["sessionId"]
            yield Page(lambda name, **given: post(f"/session/{session}/{COMMANDS[name].format(**given)}", given))
