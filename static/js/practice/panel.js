// The practice panel: get a URL, poll its calls, and offer them to the workbench.

import { isBlank, isFollowing, isReady, show } from "./handover.js";

const POLL = 1000; // ms
const STORAGE_KEY = "midturn-practice";

const panel = document.getElementById("practice");
const opener = document.querySelector("[data-dialog=practice]");
const pauseNote = document.getElementById("calls-waiting");
const words = panel.dataset;
const part = (name) => document.getElementById(`practice-${name}`);

// {url, offered: the version last handed over or offered}
let practice = recall();
let calls = null; // the server's last answer
let asked = 0;

function recall() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

function remember(value) {
  practice = value;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(value));
  } catch {
    // Without storage the URL lasts as long as the page.
  }
}

function complain(text) {
  part("problem").hidden = !text;
  part("problem").querySelector("span").textContent = text;
}

function row(call) {
  const item = part("call").content.cloneNode(true);
  const link = item.querySelector("a");
  item.querySelector(".figures").textContent = call.number;
  item.querySelector(call.rule ? ".ok" : ".fail").remove();
  link.textContent = call.rule ? call.title.replaceAll("`", "") : words.read.replace("{n}", call.read_tokens);
  if (call.rule) link.href = words.ruleUrl.replace("RULE", call.rule);
  return item;
}

function draw(idle = words.waiting) {
  part("start").hidden = Boolean(practice);
  part("open").hidden = !practice;
  drawOffer();
  if (!practice) return;
  part("url").value = practice.url;
  for (const slot of panel.querySelectorAll("[data-base-url]")) slot.textContent = practice.url;
  part("status").textContent = calls?.count ? words.kept.replace("{n}", calls.count) : idle;
  part("calls").replaceChildren(...(calls?.latest ?? []).map(row));
  part("calls").hidden = !calls?.count;
}

function drawOffer() {
  const waiting = calls?.count && !isFollowing(practice.url);
  part("offer").hidden = pauseNote.hidden = !waiting;
  if (waiting) opener?.setAttribute("data-calls-waiting", calls.count);
  else opener?.removeAttribute("data-calls-waiting");
}

function handOver({ overOwnWork = false } = {}) {
  const shown = overOwnWork || isFollowing(practice.url) || (calls.count > 0 && isBlank());
  if (shown) show(practice.url, calls.draft);
  remember({ url: practice.url, offered: calls.version });
  document.dispatchEvent(new CustomEvent("practice:calls", { detail: { count: calls.count, shown, asked: overOwnWork } }));
}

function take(value) {
  remember(value);
  calls = null;
  asked += 1;
  draw();
}

// The page may be open under another name than the one in the URL, and may only call its own.
const callsPath = () => `${new URL(practice.url).pathname}/calls`;

async function look(idle) {
  const question = ++asked;
  const query = new URLSearchParams({ seen: calls?.version ?? "", lang: document.documentElement.lang });
  const response = await fetch(`${callsPath()}?${query}`);
  const answer = response.status === 200 && (await response.json());
  if (question !== asked) return;
  if (response.status === 404) {
    take(null);
    complain(words.expired);
  } else if (answer) {
    const isNews = answer.version !== (calls?.version ?? practice.offered);
    calls = answer;
    if (isNews) handOver();
    draw(idle);
  }
}

async function poll() {
  // A look that fails is simply repeated.
  if (practice && !document.hidden && isReady()) await look().catch(() => {});
  setTimeout(poll, POLL);
}

async function open() {
  const response = await fetch(`${words.newUrl}?platform=${part("platform").value}`, { method: "POST" });
  if (!response.ok) return complain(response.status === 429 ? words.crowded : words.failed);
  const { base_url: url } = await response.json();
  if (!practice) take({ url, offered: 0 });
  part("url").focus();
  part("url").select();
}

async function clear() {
  const response = await fetch(callsPath(), { method: "DELETE" });
  if (!response.ok && response.status !== 404) throw new Error(response.statusText);
  await look(words.cleared);
}

const ACTIONS = {
  new: open,
  clear,
  async leave() {
    await clear();
    take(null);
    part("new").focus();
  },
  async show() {
    part("clear").focus();
    handOver({ overOwnWork: true });
    draw();
  },
  async follow() {
    pauseNote.parentElement.focus();
    handOver({ overOwnWork: true });
    draw();
  },
};

for (const [name, action] of Object.entries(ACTIONS)) {
  part(name).addEventListener("click", () => {
    complain("");
    action().catch(() => complain(words.failed));
  });
}

panel.querySelector(".tabs").addEventListener("change", ({ target }) => {
  for (const snippet of panel.querySelectorAll("[data-snippet]")) snippet.hidden = snippet.dataset.snippet !== target.value;
});

// Another tab has taken a new URL, or given this one up.
addEventListener("storage", ({ key }) => key === STORAGE_KEY && recall()?.url !== practice?.url && take(recall()));
document.addEventListener("bench:drawn", drawOffer);
draw();
poll();
