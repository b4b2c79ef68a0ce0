// Drafts are kept in IndexedDB, since localStorage stops at about 5 MB. Links carry one in their fragment.

const STORE = "drafts";
const LARGEST_LINK = 64_000_000; // characters, once inflated
let database;

function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The record kept under `key`, if there is one and the browser lets us read it. */
export async function load(key) {
  try {
    if (!database) {
      const opening = indexedDB.open("midturn");
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
      database = await result(opening);
    }
    return await result(database.transaction(STORE).objectStore(STORE).get(key));
  } catch {
    return undefined; // the first save will say so
  }
}

const newest = (records) => records.filter(Boolean).sort((one, other) => (one.savedAt ?? 0) - (other.savedAt ?? 0)).at(-1);

/** The record last saved under any of `keys`. */
export const loadNewest = async (keys) => newest(await Promise.all(keys.map(load)));

/** After `load`: the record last saved under any key that starts with `prefix` and goes on. */
export async function loadLatest(prefix) {
  const keys = IDBKeyRange.bound(prefix, `${prefix}\uffff`, true);
  return newest(await result(database.transaction(STORE).objectStore(STORE).getAll(keys)));
}

/** Delete every record whose key starts with one of `prefixes`. */
export async function clear(prefixes) {
  await load(""); // opens the database
  const transaction = database.transaction(STORE, "readwrite");
  for (const prefix of prefixes) transaction.objectStore(STORE).delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`));
  await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
}

/** The write is handed over before this returns, so a reload straight after a keystroke finds it. */
export function save(key, record) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.oncomplete = resolve;
    transaction.onabort = reject;
    transaction.objectStore(STORE).put(record, key);
    transaction.commit();
  });
}

/** The packed draft in a link's fragment. */
export async function inflate(encoded) {
  const bytes = Uint8Array.from(atob(encoded.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    text += piece.value;
    if (text.length > LARGEST_LINK) throw new RangeError("The link's draft is too large.");
  }
  return text;
}
