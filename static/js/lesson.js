// A lesson page: its parts and its examples.
import "./cards.js";
import "./landing.js";
import "./questions.js";
import "./syntax.js";
import "./language-switch.js"; // last, since it works the controls of the others

// What an example is about is its last message, so one that overflows its box opens at the end.
for (const listing of document.querySelectorAll(".part-example .listing pre")) listing.scrollTop = listing.scrollHeight;
