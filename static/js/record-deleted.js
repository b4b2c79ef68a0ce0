// A deleted record takes its drafts with it. The sandbox's draft was never part of it.

import { clear } from "./workbench/storage.js";

// A browser that refuses storage has no drafts.
await clear(["exercise:", "assessment:", "room:", "lab:"]).catch(() => {});
// Off the address, so that a reload or Back does not clear drafts begun since.
history.replaceState(null, "", location.pathname);
