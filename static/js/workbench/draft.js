// A draft and its edits. Drafts are never mutated: an edit shares all that it leaves alone, which keeps undo cheap.
// tutorial/builder/draft.py describes the packed text.

const SHARED_FIELDS = ["tools", "system", "messages"];
const ENVELOPE_DEPTH = 3; // requests, its position, and "body" or "headers"
const lineOf = new WeakMap();

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON?.(value);

/** Parse JSON, keeping the spelling of a number that JavaScript would round or rewrite. */
export function parse(text) {
  const exact = (key, value, context) =>
    typeof value === "number" && context && context.source !== String(value) ? JSON.rawJSON(context.source) : value;
  return /\d[.eE]|\d{16}|-0/.test(text) ? JSON.parse(text, exact) : JSON.parse(text);
}

function line(value) {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (!lineOf.has(value)) lineOf.set(value, JSON.stringify(value));
  return lineOf.get(value);
}

function mapShared(request, convert) {
  const body = { ...request.body };
  for (const key of SHARED_FIELDS.filter((name) => name in body)) {
    body[key] = key === "messages" && Array.isArray(body[key]) ? body[key].map((message) => convert(message)) : convert(body[key]);
  }
  return { ...request, body };
}

export function pack(draft) {
  const numbers = new Map();
  const number = (value) => {
    const text = line(value);
    if (!numbers.has(text)) numbers.set(text, numbers.size + 1);
    return numbers.get(text);
  };
  const requests = draft.requests.map((request) => mapShared(request, number));
  return [JSON.stringify({ ...draft, requests }), ...numbers.keys()].join("\n");
}

export function unpack(text) {
  const values = text.split("\n").map(parse);
  const lookUp = (number) => {
    if (!(number > 0 && number in values)) throw new RangeError("The draft refers to a line that it lacks.");
    return values[number];
  };
  if (!values[0].requests.length) throw new RangeError("The draft has no request.");
  return { ...values[0], requests: values[0].requests.map((request) => mapShared(request, lookUp)) };
}

const keysOf = (path) => path.split(".").map(decodeURIComponent);
const child = (value, key) => (typeof value === "object" && value !== null && Object.hasOwn(value, key) ? value[key] : undefined);
export const valueAt = (draft, path) => keysOf(path).reduce(child, draft);

/** String content stands for one text block. */
export const asList = (value) => (typeof value === "string" ? [{ type: "text", text: value }] : [value ?? []].flat());

/** A copy of `value` in which `change` has replaced what lies at `keys`. Returning undefined removes it. */
function update(value, keys, change, depth = 0) {
  if (!keys.length) return change(value);
  const [key, ...rest] = keys;
  if (typeof value === "string" && key === "0" && rest.join() === "text") return change(value);
  if (/^\d+$/.test(key) && (typeof value === "string" || Array.isArray(value))) {
    const list = asList(value);
    const item = update(list[key], rest, change, depth + 1);
    return item === undefined ? list.toSpliced(key, 1) : list.with(key, item);
  }
  const item = update(child(value, key), rest, change, depth + 1);
  const copy = { ...(isObject(value) && value), [key]: item };
  // Removing the last setting of `output_config` or `thinking`, or the last tool, removes the field as well.
  const optional = rest.length && depth >= ENVELOPE_DEPTH && key !== "messages" && key !== "content";
  const emptied = optional && typeof item === "object" && !Object.keys(item).length;
  if (item === undefined || emptied) delete copy[key];
  return copy;
}

/** Apply one edit: {type: "set" | "remove" | "insert" | "move", at, value?, to?}. `at` ends in a position for the last two. */
export function apply(draft, { type, at, value, to }) {
  const keys = keysOf(at);
  if (type === "set" || type === "remove") return update(draft, keys, () => value);
  const index = Number(keys.pop());
  return update(draft, keys, (content) => {
    const list = asList(content);
    return type === "insert" ? list.toSpliced(index, 0, value) : list.toSpliced(index, 1).toSpliced(to, 0, list[index]);
  });
}

/** The list in which a path's last step lies, and that step as a number. */
export function place(path) {
  const dot = path.lastIndexOf(".");
  return [path.slice(0, dot), Number(path.slice(dot + 1))];
}

/** Where `path` has gone after an edit, or null if what it named is no more. */
export function follow(path, edit) {
  if (path === null || edit.type === "replace") return null;
  const [list, index] = place(edit.at);
  if (edit.type === "set" || Number.isNaN(index) || !path.startsWith(`${list}.`)) return path;
  const [first, ...rest] = path.slice(list.length + 1).split(".");
  let position = Number(first);
  if (edit.type === "insert") position += position >= index;
  else if (position !== index) {
    position -= position > index;
    if (edit.type === "move") position += position >= edit.to;
  } else if (edit.type === "move") position = edit.to;
  else return null;
  return [list, position, ...rest].join(".");
}
