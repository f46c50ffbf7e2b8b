// The camera's screen: its live picture with advice, and teaching the cards that it does not know.
// A lesson is one stored picture of a card. The camera is polled only while this screen is open.

import { bannerLink } from "../banners.js";
import { card, everyCard, readCard } from "../cards.js";
import { actionProps } from "../commands.js";
import { apiUrl, get } from "../connection.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { capitalized, formatList, hasMessage, t } from "../messages.js";
import { phoneCamera } from "../phone-camera.js";
import { editionTitle } from "../phrases.js";
import { sleep } from "../requests.js";
import { bookOf, notify, store, update } from "../store.js";
import { rememberLayout } from "../taps.js";
import { openPhonePanel, ownPicture, phonePanel } from "./use-phone.js";

const POLL_MS = 200;
const SLOW_POLL_MS = 1000;

let isPolling = false;
let loadedDeckKey = null; // The deck is fetched again when this key changes.

/** These are the API's latest responses, or null. `book` says which deck to fetch. */
const camera = { offer: null, view: null, deck: null, book: null };

const isRunning = (state) => state.camera && !["off", "stopped"].includes(state.camera.health);

/** Polls the camera with one request at a time, so that Stop never waits for a free connection. */
async function pollCamera() {
  if (isPolling) return;
  isPolling = true;
  await sleep(0);
  while (store.screen === "camera") {
    const isWatched = store.connection === "live" && !document.hidden;
    const latest = isWatched ? await fetchCameraStatus().catch(() => null) : null;
    rememberLayout();
    Object.assign(camera, latest ?? { view: null });
    update();
    const showsPicture = latest?.view && (!phoneCamera.name || latest.view.teaching);
    await sleep(showsPicture || !isWatched ? POLL_MS : SLOW_POLL_MS);
  }
  Object.assign(camera, { offer: null, view: null, deck: null });
  [isPolling, loadedDeckKey] = [false, null];
}

/** Unlike `get`, this resolves to a refusal too, so that the screen can show it. */
const getOrRefusal = async (path, query) => (await fetch(apiUrl(path, query))).json();

async function fetchCameraStatus() {
  const offer = await getOrRefusal("/api/camera/phone");
  if (!isRunning(store.state)) return { offer, view: null };
  // This screen asks for a card to be laid, so `checking` keeps that card out of the game. A phone
  // that is the camera asks for none, because it may be left on this screen all evening.
  const view = await get("/api/camera/view", { checking: Number(!phoneCamera.name) });
  if (!camera.book || view.teaching) {
    loadedDeckKey = null;
    return { offer, view, deck: null };
  }
  const { game, edition } = camera.book;
  const wanted = JSON.stringify([game, edition, view.decks_version]);
  if (wanted === loadedDeckKey) return { offer, view };
  const deck = await getOrRefusal("/api/camera/deck", { game, edition });
  loadedDeckKey = deck.ok ? wanted : null;
  return { offer, view, deck: { ...deck, game, edition } };
}

async function sendTeachRequest({ game, edition }, request) {
  try {
    const body = JSON.stringify({ game, edition, ...request });
    const response = await fetch(apiUrl("/api/camera/teach"), { method: "POST", body });
    const answer = await response.json();
    if (!answer.ok) notify(answer.error.message);
  } catch {
    notify(t("page.camera.unanswered"));
  }
  loadedDeckKey = null;
}

let chosen = null; // This is the rulebook picked in the list of decks.
let extraCard = "";
let isListOpen = false; // The list of lessons is drawn afresh after each gap in the answers.

const teachableBooks = () => store.books.filter((book) => book.refereed && book.deck_size > 0);
const teachProps = (book, what) =>
  actionProps(JSON.stringify(what), () => sendTeachRequest(book, what));
const lessonImage = (src, alt) => h("img.camera-crop", { src, alt, width: 64, height: 96 });

/** Returns a card's label. It searches every edition, since a lesson may come from another one. */
function cardLabel(book, name) {
  const face = name.split(" ").at(-1);
  const hasIt = (one) => one.game === book.game && one.faces.some((each) => each.name === face);
  const owner = store.books.find(hasIt);
  return owner ? capitalized(readCard(owner, name).label) : name;
}

function view(state, bookInPlay) {
  const { view: seen, deck } = camera;
  const book =
    (chosen && bookOf(chosen)) ?? (bookInPlay?.refereed ? bookInPlay : teachableBooks()[0]);
  camera.book = book;
  if (seen?.teaching) return [teaching(seen.teaching), livePicture(state, seen)];
  const isCurrent = deck?.game === book.game && deck.edition === book.edition;
  return [
    seen || phoneCamera.name
      ? livePicture(state, seen)
      : h("p", { role: "status" }, noCameraText(state)),
    seen && !phoneCamera.name && h("p.hint", t("page.camera.paused")),
    phonePanel(camera.offer, { hasPicture: Boolean(seen?.picture) }),
    seen && [deckChoice(book), isCurrent && deckPanel(book, deck)],
  ];
}

function noCameraText(state) {
  return isRunning(state) ? t("page.camera.loading") : t("page.camera.none");
}

function livePicture(state, seen) {
  const { picture: src, advice = [], health, teaching } = seen ?? {};
  const asksForCard = !teaching && !phoneCamera.name;
  const tips = advice.filter(({ code }) => asksForCard || code !== "no-card");
  const seesNothing = !src || ["dark", "covered"].includes(health);
  const lines = seesNothing ? whyNothingIsSeen(state, seen) : tips.map(({ text }) => text);
  if (health === "unclear" && lines.length === 0) lines.push(seen.detail);
  const isGood = !seesNothing && !teaching && advice.length === 0 && health !== "unclear";
  const picture = src ? h("img", { src, alt: t("page.camera.live") }) : icon("camera");
  return h(
    "div.camera-view",
    { key: "picture" },
    h("div.camera-frame", phoneCamera.stream ? ownPicture() : picture),
    h(
      "div.camera-advice",
      { role: "status" },
      isGood && h("p.camera-good", icon("tick"), t("page.camera.good")),
      lines.filter(Boolean).map((line) => h("p", line)),
    ),
  );
}

/** The process's `detail` is left out when the daemon knows better, as when a phone is asleep. */
function whyNothingIsSeen({ camera: known }, seen) {
  if (!seen || !known?.problem) return [t("page.camera.loading")];
  return [known.problem, known.health === seen.health && seen.detail];
}

function teaching(session) {
  const { text, card: wanted, left, last, any_picture } = session;
  const book = bookOf(session);
  const skip = actionProps(`skip ${wanted}`, () => sendTeachRequest(book, { do: "skip" }));
  return h(
    "div.box.form.teaching",
    { key: "teaching" },
    h(
      "div.camera-wanted",
      wanted && card("div", book, readCard(book, wanted), { "aria-hidden": true }),
      h(
        "div",
        h("p", { role: "status" }, h("b", text)),
        wanted && h("p.hint", t("page.camera.left", { count: left })),
      ),
    ),
    h(
      "div.pair",
      wanted && h("button.button", skip, t("page.camera.skip")),
      any_picture
        ? h("button.button.primary", skip, t("page.camera.no-more"))
        : h("button.button", teachProps(book, { do: "stop" }), t("page.camera.stop")),
    ),
    last
      ? h("ul.camera-lessons", lessonRow(book, last, t("page.camera.again")))
      : h("p.hint", t("page.camera.how")),
  );
}

function lessonRow(book, { id, card: name, picture: src }, action) {
  const label = cardLabel(book, name);
  const remove = teachProps(book, { do: "remove", lesson: id });
  return h(
    "li",
    lessonImage(src, t("page.camera.crop", { card: label })),
    h("p", label),
    h("button.button", { ...remove, "aria-label": `${action}: ${label}` }, action),
  );
}

function deckChoice(book) {
  const books = teachableBooks();
  const title = ({ title, game, edition }) =>
    books.filter((one) => one.game === game).length > 1 && hasMessage(`edition.${edition}.title`)
      ? `${title} · ${editionTitle(edition)}`
      : title;
  const choose = ({ target }) => {
    [chosen, extraCard] = [books[target.value], ""];
    update();
  };
  return h(
    "label.field",
    t("page.camera.deck"),
    h(
      "select",
      { value: String(books.indexOf(book)), onchange: choose },
      books.map((one, place) => h("option", { value: String(place) }, title(one))),
    ),
  );
}

function deckPanel(book, { ok, error, lessons, missing, left_out, many_pictures }) {
  if (!ok) return h("p.error", error.message);
  const start = teachProps(book, { do: "start" });
  const leftOut = book.faces
    .filter(({ name }) => left_out.includes(name))
    .map(({ title }) => title);
  const count = missing.length + leftOut.length;
  return [
    missing.length === 0
      ? h("p.camera-good", icon("tick"), t("page.camera.taught"))
      : h("p", t("page.camera.untaught")),
    leftOut.length > 0 && h("p.hint", t("page.camera.left-out", { cards: formatList(leftOut) })),
    count > 0
      ? h(
          "button.button",
          { ...start, class: missing.length > 0 && "primary" },
          t("page.camera.teach", { count }),
        )
      : many_pictures && h("button.button", start, t("page.camera.pictures")),
    h("p.hint", t("page.camera.misread")),
    extraLessonForm(book),
    lessons.length > 0 &&
      h(
        "details.box",
        { open: isListOpen, ontoggle: ({ target }) => (isListOpen = target.open) },
        h("summary", h("b", t("page.camera.lessons", { count: lessons.length }))),
        h(
          "ul.camera-lessons",
          [...lessons].reverse().map((one) => lessonRow(book, one, t("page.camera.remove"))),
        ),
      ),
  ];
}

function extraLessonForm(book) {
  const names = everyCard(book);
  const name = names.includes(extraCard) ? extraCard : names[0];
  const choose = ({ target }) => {
    extraCard = target.value;
    update();
  };
  return h(
    "div.camera-one-more",
    h(
      "label.field",
      t("page.camera.one-more"),
      h(
        "select",
        { value: name, onchange: choose },
        names.map((value) => h("option", { value }, cardLabel(book, value))),
      ),
    ),
    h("button.button", teachProps(book, { do: "start", card: name }), t("page.camera.add")),
  );
}

/**
 * Shows a camera problem on the other screens, during a game that the camera should follow. A phone
 * that is sending pictures always says so.
 */
export function cameraBanner(state) {
  const { health, problem } = state.camera ?? {};
  const trouble = health === "teaching" ? t("page.camera.busy") : problem;
  const own = phoneCamera.name && (phoneCamera.problem ?? t("page.phone.banner"));
  const text = (bookOf(state)?.refereed && trouble) || own;
  return h(
    "div.camera-banner",
    { role: "status" },
    text && store.screen !== "camera" && bannerLink("camera", "camera", text),
  );
}

function open(parameters) {
  openPhonePanel(parameters);
  pollCamera();
}

export const cameraScreen = { title: () => t("page.camera.title"), open, view };
