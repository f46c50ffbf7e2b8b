// The script of the join page, where a phone with no token asks to be let in. The server has
// already translated the page.

import { postJson } from "./post.js";

const POLL_MS = 300;
// The request is stored, so that a reload does not start another.
const STORAGE_KEY = "launcher-asking";
const byId = (name) => document.getElementById(name);
const query = new URLSearchParams({ lang: document.documentElement.lang, plain: 1 });
const post = (path, body) => postJson(`${path}?${query}`, body);

function show(request, error = "") {
  document.querySelector(".error").textContent = error;
  byId("before").hidden = Boolean(request);
  byId("asking").hidden = !request;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(request));
  } catch {} // The browser may forbid storage.
  if (!request) return;
  byId("code").textContent = request.code;
  showStep(request.menu);
  awaitAnswer(request);
}

/** Shows what to do next on the Launcher's buttons. `step` is null if they cannot admit a phone. */
function showStep(step) {
  byId("by-menu").hidden = !step;
  for (const text of byId("by-menu").children) text.hidden = text.dataset.step !== step;
}

async function awaitAnswer(request) {
  const answer = await post("/api/join/answer", { ticket: request.ticket }).catch(() => null);
  if (answer?.error?.code === "no-visitor") return show(null, answer.error.message);
  if (answer?.token) {
    show(null);
    return location.replace(`/?${new URLSearchParams({ token: answer.token })}`);
  }
  if (answer?.ok) showStep(answer.offered ?? request.menu);
  setTimeout(awaitAnswer, POLL_MS, request);
}

byId("ask").onclick = async ({ target }) => {
  target.disabled = true;
  const answer = await post("/api/join", {}).catch(() => null);
  target.disabled = false;
  if (answer?.ok) show(answer);
  else show(null, answer?.error.message ?? target.dataset.offline);
};

try {
  const request = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  if (request) show(request);
} catch {} // The browser may forbid storage.
