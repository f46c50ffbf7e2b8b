// The page's entry point. It wires the connection, the store and the views together.

import { keepAwake } from "./awake.js";
import { abortPendingCommands, noteAcceptedCommand } from "./commands.js";
import { connect, stayConnected } from "./connection.js";
import { noteAnnouncement } from "./dock/status.js";
import { render } from "./dom.js";
import { dropOutdatedDrafts } from "./drafts.js";
import { showEffect } from "./effects.js";
import { t, tableLanguage } from "./messages.js";
import { followSeat } from "./own-seat.js";
import { resumePhoneCamera } from "./phone-camera.js";
import { clearFetched } from "./requests.js";
import { lostPointsMessage } from "./screens/points.js";
import { offerFirstRun } from "./screens/setup.js";
import { SCREENS, shell } from "./shell.js";
import { enableSound, playSoundOf } from "./sounds.js";
import { unlockSpeech } from "./speech.js";
import { notify, onUpdate, store, update } from "./store.js";
import { rememberLayout, watchTaps } from "./taps.js";

const showRefusal = ({ type, text, code }) => type === "refused" && notify(text, code);
// Each of these gets every event.
const LISTENERS = [showEffect, playSoundOf, showRefusal, noteAnnouncement];
const app = document.getElementById("app");
const tableResizeObserver = new ResizeObserver(([{ contentRect }]) => {
  const { width, height } = contentRect;
  if (width) requestAnimationFrame(() => update({ tableSize: { width, height } }));
});
let watchedTable = null;

function draw() {
  if (store.connection !== "live") {
    abortPendingCommands();
    store.announcement = null; // The event that ends it may be missed.
  }
  if (!store.notice && app.querySelector(".notice")) rememberLayout(); // The notice hid seats.
  const hadFocus = app.contains(document.activeElement);
  render(app, [shell()]);
  const focused = document.activeElement;
  if (hadFocus && (!app.contains(focused) || focused.closest("[inert]"))) focusLandmark();
  const table = app.querySelector(".table");
  if (table !== watchedTable) {
    tableResizeObserver.disconnect();
    if (table) tableResizeObserver.observe(table);
    watchedTable = table;
  }
}

function focusLandmark() {
  app.querySelector("[data-landing]")?.focus({ preventScroll: true });
}

function onState(state) {
  const isNewCommand = store.connection === "live" && state.last?.seq !== store.state.last?.seq;
  if (isNewCommand) noteAcceptedCommand(state.last?.line);
  const wasSwitchingOff = store.connection === "live" && store.state.switching_off;
  if (wasSwitchingOff && !state.switching_off) notify(t("power.still-on"));
  rememberLayout();
  const lostPointsNotice = lostPointsMessage(state);
  dropOutdatedDrafts(state);
  followSeat(state);
  update({ state, connection: "live" });
  if (lostPointsNotice) notify(lostPointsNotice);
  offerFirstRun(state);
  if (state.settings.language !== tableLanguage()) connect(); // This phone may be using it.
}

function onEvent(event) {
  for (const listener of LISTENERS) listener(event);
}

function showScreenFromUrl() {
  const [name, parameters] = location.hash.slice(1).split("?");
  const screen = Object.hasOwn(SCREENS, name) ? name : "";
  clearFetched();
  SCREENS[screen]?.open?.(new URLSearchParams(parameters));
  update({ screen, question: screen ? null : store.question });
}

// The cookie is set by now, and the token should not linger in the address bar or the history.
history.replaceState(null, "", location.pathname + location.hash);
onUpdate(draw);
watchTaps(app);
addEventListener("hashchange", () => {
  showScreenFromUrl();
  focusLandmark();
});
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (store.question) update({ question: null });
  else if (store.screen) location.hash = "";
});
addEventListener("click", enableSound);
addEventListener("click", unlockSpeech);
keepAwake();
resumePhoneCamera();
showScreenFromUrl();
stayConnected({ onState, onEvent });
