// Served by tutorial/learning/views/lab_worker.py, under a policy that allows no request of any kind.
// A worker made from a data: URL inherits that policy and has no origin, so the site's storage is closed to it too.

addEventListener("message", ({ data: source, ports }) => {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
  worker.postMessage(null, [...ports]);
  worker.onerror = () => postMessage("failed");
  Object.assign(self, { worker }); // or it could be collected
});
