// Following a room: one question a second, and posts that say whether they arrived.

const INTERVAL = 1000;
const PATIENCE = 15_000; // a phone that wakes up may be left holding a dead connection
const headers = { "HX-Request": "true" }; // errors then come as a notice, not as a page

const connection = document.getElementById("connection");
const pageAlert = document.getElementById("page-alert");

/** The server's answer with its text, or null if there was none and asking again may help. */
async function ask(address, options) {
  try {
    const response = await fetch(address, { ...options, headers, signal: AbortSignal.timeout(PATIENCE) });
    return response.status < 500 ? { response, text: await response.text() } : null;
  } catch {
    return null;
  }
}

/** Post until the server answers, and show a refusal. Only for posts that count once however often they arrive. */
export async function deliver(address, fields, tries = Infinity) {
  for (let tried = 0; tried < tries; tried += 1) {
    const reply = await ask(address, { method: "POST", body: new URLSearchParams(fields) });
    connection.hidden = Boolean(reply);
    if (reply) {
      pageAlert.innerHTML = reply.response.ok ? "" : reply.text;
      return reply.response.ok;
    }
    await new Promise((resume) => setTimeout(resume, INTERVAL * (1 + Math.random())));
  }
  return false;
}

/** Call `draw(html)` whenever the element's data-poll address has news. Returns a function that asks afresh at once. */
export function follow(element, draw) {
  let { seen } = element.dataset;
  let isWanted = false;
  let wake;

  async function look() {
    if (isWanted) seen = "";
    isWanted = false;
    const reply = await ask(`${element.dataset.poll}?seen=${seen}`);
    connection.hidden = Boolean(reply);
    if (!reply || reply.response.status === 204) return;
    const version = reply.response.headers.get("Room-Version");
    // Removed, deleted or signed out: the page itself says which. Polling stops here.
    if (!version) return new Promise(() => location.reload());
    seen = version;
    await draw(reply.text);
  }

  (async () => {
    for (;;) {
      const pause = new Promise((resume) => setTimeout((wake = resume), INTERVAL));
      await look().catch(reportError);
      if (!isWanted) await pause;
    }
  })();
  document.addEventListener("visibilitychange", () => wake());
  addEventListener("online", () => wake());
  return () => {
    isWanted = true;
    wake();
  };
}
