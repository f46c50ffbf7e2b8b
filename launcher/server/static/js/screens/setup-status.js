// The daemon's status for the screens that set it up. It is polled while one of them is open, and
// the daemon moves the Launcher for calibration only while those polls keep coming.

import { actionProps } from "../commands.js";
import { apiUrl, get } from "../connection.js";
import { h } from "../dom.js";
import { hasCatalogue, t } from "../messages.js";
import { postJson } from "../post.js";
import { sleep } from "../requests.js";
import { notify, store, update } from "../store.js";
import { rememberLayout } from "../taps.js";

const SCREENS = ["setup", "updates"];
const POLL_MS = 400;
const POLL_TIMEOUT_MS = 5000;
let status = null;
let isPolling = false;
let changes = 0; // A poll that began before a change was answered may be out of date.
let onStatus = () => {};
let hasStartedTask = false;

export const isRunning = (task) => task?.state === "asking" || task?.state === "working";

/** Starts polling. `listener` gets each new status with the one before it. */
export async function watchSetup(listener = () => {}) {
  onStatus = listener;
  if (isPolling) return;
  [isPolling, status] = [true, null];
  do {
    if (hasCatalogue() && !document.hidden) await poll();
    await sleep(POLL_MS);
  } while (SCREENS.includes(store.screen));
  isPolling = false;
  // A task holds the table, so it ends when its own phone goes to another screen.
  if (hasStartedTask && isRunning(status?.task)) changeSetup("cancel");
  hasStartedTask = false;
}

async function poll() {
  const [before, request] = [changes, new AbortController()];
  setTimeout(() => request.abort(), POLL_TIMEOUT_MS);
  const answer = await get("/api/setup", {}, request.signal).catch(() => null);
  if (!answer || changes !== before || JSON.stringify(answer) === JSON.stringify(status)) return;
  rememberLayout();
  show(answer);
}

function show(answer) {
  const before = status;
  status = answer;
  onStatus(answer, before);
  update();
}

/** Draws `view(status)`, or a loading message until the first status has come. */
export const withSetup = (view) => (status ? view(status) : h("p.hint", t("page.loading")));

/** Posts to one of the routes under /api/setup. It resolves to the new status, if it is accepted. */
export async function changeSetup(route, body = {}) {
  if (store.connection !== "live") return notify(t("page.tap.offline"));
  const answer = await postJson(apiUrl(`/api/setup/${route}`), body).catch(() => null);
  if (!answer?.ok) return notify(answer?.error.message ?? t("page.tap.unanswered"));
  changes++;
  hasStartedTask ||= route === "task";
  show(answer);
  return answer;
}

export const button = (label, onclick, kind) =>
  h("button.button", { ...actionProps(label, onclick), class: kind }, label);
