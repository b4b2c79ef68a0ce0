// The files of a dropped folder, at any depth, each named by its path.

/**
 * @param {FileSystemEntry} entry
 * @param {RegExp} logName
 * @returns {Promise<File[]>}
 */
async function filesIn(entry, logName) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {File[]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    const wanted = batch.filter(({ name, isFile }) => (isFile ? logName.test(name) : !name.startsWith(".")));
    files.push(...(await Promise.all(wanted.map((each) => filesIn(each, logName)))).flat());
  }
}

/**
 * Null if no folder was dropped. Call it during the event, after which the browser hands over nothing.
 * @param {DataTransfer} dropped
 * @param {string} logName a pattern for the names of the files to take
 */
export function filesInFolders(dropped, logName) {
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return null;
  const pattern = new RegExp(`^(?:${logName})$`, "i");
  return Promise.all(entries.map((entry) => filesIn(entry, pattern))).then((found) => found.flat());
}
