// Notes each edit until the room has it, so that phone.js can account for it if the round closes first.
import { pack } from "../workbench/draft.js";
import { root, session } from "../workbench/session.js";
import { withdraw } from "./late.js";
import { remember } from "./unsent.js";

// Relative to the room's page, so that it holds in any language.
const address = document.getElementById("bench-check")?.getAttribute("action")?.slice(location.pathname.length) ?? "";

root?.addEventListener("bench:changed", () => remember("repair", { address, draft: pack(session.draft) }));
root?.addEventListener("bench:drawn", () => {
  remember("repair", null);
  withdraw(address); // the presenter has opened the round again
});
