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

/** Post until the server answers, and give its reply. Only for posts that count once however often they arrive. */
export async function deliver(address, fields, tries = Infinity) {
  for (let tried = 0; tried < tries; tried += 1) {
    const reply = await ask(address, { method: "POST", body: new URLSearchParams(fields) });
    connection.hidden = Boolean(reply);
    if (reply) return reply;
    await new Promise((resume) => setTimeout(resume, INTERVAL * (1 + Math.random())));
  }
  return null;
}

/** Show why a post was refused. Any other reply, or null, takes the last refusal away. */
export function showRefusal(reply) {
  pageAlert.innerHTML = reply && !reply.response.ok ? reply.text : "";
}

/**
 * Call `draw(html)` whenever the element's data-poll address has news.
 * Returns a function that asks afresh at once, and whose promise settles when the answer has been drawn.
 */
export function follow(element, draw) {
  let { seen } = element.dataset;
  let isWanted = false;
  let wake;
  const waiting = [];

  async function look() {
    if (isWanted) seen = "";
    isWanted = false;
    const answered = seen ? 0 : waiting.length;
    const reply = await ask(`${element.dataset.poll}?seen=${seen}`);
    connection.hidden = Boolean(reply);
    if (!reply || reply.response.status === 204) return;
    const version = reply.response.headers.get("Room-Version");
    // Removed, deleted or signed out: the page itself says which. Polling stops here.
    if (!version) return new Promise(() => location.reload());
    seen = version;
    await draw(reply.text);
    for (const resume of waiting.splice(0, answered)) resume();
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
    return new Promise((resume) => waiting.push(resume));
  };
}
