// Starts what the sandbox adds to the workbench.

import "../workbench/main.js";
import { root } from "../workbench/session.js";
import { open } from "./dialogs.js";
import "./overview.js";
import "./paste.js";
import { offerRepairs } from "./repairs.js";
import { showFaultNext } from "./timeline.js";

// A stored draft or a link is on its way to the server already; otherwise the page is as it was drawn.
if (root.matches(".is-checking")) showFaultNext();
else offerRepairs();
if (new URLSearchParams(location.search).has("practice")) open("practice");
document.body.classList.add("is-ready");
