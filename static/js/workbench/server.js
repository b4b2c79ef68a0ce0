// Questions to the server whose answers hold data as well as HTML, and so do not go through htmx.

import { pack, parse, unpack } from "./draft.js";
import { root, session } from "./session.js";

/** Why there is no answer, as HTML from the server or as a notice of our own. */
export class Refusal extends Error {
  constructor({ html, words }) {
    super();
    const holder = document.createElement("template");
    holder.innerHTML = html ?? '<p class="notice fail"></p>';
    if (!html) holder.content.firstChild.textContent = words;
    this.notice = holder.content;
  }
}

/** Post [name, value] pairs, and give the answer's text. */
async function post(url, fields) {
  const body = new FormData(document.getElementById("bench-check"));
  for (const [name, value] of fields) body.append(name, value);
  let response, text;
  try {
    response = await fetch(url, { method: "POST", body, headers: { "HX-Request": "true" } });
    text = await response.text();
  } catch {
    response = null;
  }
  if (response?.ok) return text;
  // Our own refusals are fragments. A whole page, or none, comes from a proxy that cannot reach us.
  const isOurs = response && (response.status === 422 || response.headers.has("HX-Retarget"));
  throw new Refusal(isOurs ? { html: text } : { words: document.getElementById("page-alert").dataset.offline });
}

/** Ask about the draft as it stands, and the request that is selected. */
export async function ask(url, fields = []) {
  return parse(await post(url, [["draft", pack(session.draft)], ["request", session.view.request], ...fields]));
}

/** The `requests` in these blobs, whatever their notation, and a sentence for each line that was `skipped`. `name` is "text", "file" or "folder". */
export async function requestsIn(name, parts) {
  return unpack(await post(root.dataset.readUrl, parts.map((part) => [name, part])));
}

/** Wrap `question` so that only its latest call settles: an answer that was overtaken is dropped. */
export function latest(question) {
  let count = 0;
  return (...details) => {
    const mine = ++count;
    return new Promise((resolve, reject) => {
      question(...details).then((answer) => mine === count && resolve(answer), (fault) => mine === count && reject(fault));
    });
  };
}

export function noticeOf(fault) {
  if (fault instanceof Refusal) return fault.notice;
  throw fault;
}
