// Joins the connection, the store and the views.

import { keepAwake } from "./awake.js";
import { abandonCommands, noteMove } from "./commands.js";
import { connect, stayConnected } from "./connection.js";
import { render } from "./dom.js";
import { dropOutdated } from "./drafts.js";
import { showEffect } from "./effects.js";
import { forgetFetched } from "./fetched.js";
import { pointsLeftBehind } from "./screens/points.js";
import { SCREENS, shell } from "./shell.js";
import { playSoundOf, wakeSound } from "./sounds.js";
import { notify, onUpdate, store, update } from "./store.js";
import { rememberLayout, watchTaps } from "./taps.js";
import { t, tableLanguage } from "./words.js";

const showRefusal = ({ type, text, code }) => type === "refused" && notify(text, code);
const LISTENERS = [showEffect, playSoundOf, showRefusal]; // each is told of every event
const app = document.getElementById("app");
const tableWatcher = new ResizeObserver(([{ contentRect }]) => {
  const { width, height } = contentRect;
  if (width) requestAnimationFrame(() => update({ tableSize: { width, height } }));
});
let watchedTable = null;

function draw() {
  if (store.connection !== "live") abandonCommands();
  if (!store.notice && app.querySelector(".notice")) rememberLayout(); // it hid seats
  const hadFocus = app.contains(document.activeElement);
  render(app, [shell()]);
  const focused = document.activeElement;
  if (hadFocus && (!app.contains(focused) || focused.closest("[inert]"))) focusLandmark();
  const table = app.querySelector(".table");
  if (table !== watchedTable) {
    tableWatcher.disconnect();
    if (table) tableWatcher.observe(table);
    watchedTable = table;
  }
}

function focusLandmark() {
  app.querySelector("[data-landing]")?.focus({ preventScroll: true });
}

function onState(state) {
  const isNews = store.connection === "live" && state.last?.seq !== store.state.last?.seq;
  if (isNews) noteMove(state.last?.line);
  const wasGoingOff = store.connection === "live" && store.state.switching_off;
  if (wasGoingOff && !state.switching_off) notify(t("power.still-on"));
  rememberLayout();
  const unadded = pointsLeftBehind(state);
  dropOutdated(state);
  update({ state, connection: "live" });
  if (unadded) notify(unadded);
  if (state.settings.language !== tableLanguage()) connect(); // this phone may be following it
}

function onEvent(event) {
  for (const listener of LISTENERS) listener(event);
}

function followAddress() {
  const [name, parameters] = location.hash.slice(1).split("?");
  const screen = Object.hasOwn(SCREENS, name) ? name : "";
  forgetFetched();
  SCREENS[screen]?.open?.(new URLSearchParams(parameters));
  update({ screen, question: screen ? null : store.question });
}

// The cookie is set by now, and the token should not linger in the address bar or the history.
history.replaceState(null, "", location.pathname + location.hash);
onUpdate(draw);
watchTaps(app);
addEventListener("hashchange", () => {
  followAddress();
  focusLandmark();
});
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (store.question) update({ question: null });
  else if (store.screen) location.hash = "";
});
addEventListener("click", wakeSound);
keepAwake();
followAddress();
stayConnected({ onState, onEvent });
