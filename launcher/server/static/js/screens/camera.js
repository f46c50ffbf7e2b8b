// The camera's screen: its live picture with advice, teaching a deck, and the deck's lessons. A
// lesson is one stored picture of a card. The camera is polled only while this screen is open.

import { bannerLink } from "../banners.js";
import { card, everyCard, readCard } from "../cards.js";
import { actionProps } from "../commands.js";
import { apiUrl, get } from "../connection.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { capitalized, formatList, hasMessage, t } from "../messages.js";
import { editionTitle } from "../phrases.js";
import { sleep } from "../requests.js";
import { bookOf, notify, store, update } from "../store.js";
import { rememberLayout } from "../taps.js";

const POLL_MS = 200;
const RETRY_MS = 1000;

let isPolling = false;
let loadedDeckKey = null; // The deck is fetched again when this key changes.

/** `view` and `deck` are the API's latest responses, or null. `book` says which deck to fetch. */
const camera = { view: null, deck: null, book: null };

const isRunning = (state) => state.camera && !["off", "stopped"].includes(state.camera.health);

/** Polls the camera with one request at a time, so that Stop never waits for a free connection. */
async function pollCamera() {
  if (isPolling) return;
  isPolling = true;
  await sleep(0);
  while (store.screen === "camera") {
    const isWatched = store.connection === "live" && !document.hidden && isRunning(store.state);
    const latest = isWatched ? await fetchCameraStatus().catch(() => null) : null;
    rememberLayout();
    Object.assign(camera, latest ?? { view: null });
    update();
    await sleep(latest || !isWatched ? POLL_MS : RETRY_MS);
  }
  Object.assign(camera, { view: null, deck: null });
  [isPolling, loadedDeckKey] = [false, null];
}

async function fetchCameraStatus() {
  // This screen asks for a card on the mat, so `checking` keeps that card out of the game.
  const view = await get("/api/camera/view", { checking: 1 });
  if (!camera.book || view.teaching) {
    loadedDeckKey = null;
    return { view, deck: null };
  }
  const { game, edition } = camera.book;
  const wanted = JSON.stringify([game, edition, view.decks_version]);
  if (wanted === loadedDeckKey) return { view };
  // A refusal is shown on the screen, so this does not use `get`, which would throw.
  const deck = await (await fetch(apiUrl("/api/camera/deck", { game, edition }))).json();
  loadedDeckKey = deck.ok ? wanted : null;
  return { view, deck: { ...deck, game, edition } };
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
  if (!seen) return h("p", { role: "status" }, noCameraText(state));
  if (seen.teaching) return [teaching(seen.teaching), livePicture(state, seen)];
  const isCurrent = deck?.game === book.game && deck.edition === book.edition;
  return [
    livePicture(state, seen),
    h("p.hint", t("page.camera.paused")),
    deckChoice(book),
    isCurrent && deckPanel(book, deck),
  ];
}

function noCameraText(state) {
  return isRunning(state) ? t("page.camera.loading") : t("page.camera.none");
}

function livePicture(state, { picture: src, advice, health, detail, teaching }) {
  const seesNothing = !src || ["dark", "covered"].includes(health);
  const tips = advice.filter(({ code }) => !teaching || code !== "no-card");
  const lines = seesNothing ? [state.camera?.problem, detail] : tips.map(({ text }) => text);
  const isGood = !seesNothing && !teaching && lines.length === 0;
  return h(
    "div.camera-view",
    { key: "picture" },
    h("div.camera-frame", src ? h("img", { src, alt: t("page.camera.live") }) : icon("camera")),
    h(
      "div.camera-advice",
      { role: "status" },
      isGood && h("p.camera-good", icon("tick"), t("page.camera.good")),
      lines.filter(Boolean).map((line) => h("p", line)),
    ),
  );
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
    missing.length === 0 && h("p.camera-good", icon("tick"), t("page.camera.taught")),
    leftOut.length > 0 && h("p.hint", t("page.camera.left-out", { cards: formatList(leftOut) })),
    count > 0
      ? h(
          "button.button",
          { ...start, class: missing.length > 0 && "primary" },
          t("page.camera.teach", { count }),
        )
      : many_pictures && h("button.button", start, t("page.camera.pictures")),
    lessons.length > 0 &&
      h(
        "details.box",
        { open: isListOpen, ontoggle: ({ target }) => (isListOpen = target.open) },
        h("summary", h("b", t("page.camera.lessons", { count: lessons.length }))),
        extraLessonForm(book),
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

/** Shows a camera problem on the other screens, during a game that the camera should follow. */
export function cameraBanner(state) {
  const { health, problem } = state.camera ?? {};
  const text = health === "teaching" ? t("page.camera.busy") : problem;
  return h(
    "div.camera-banner",
    { role: "status" },
    text &&
      bookOf(state)?.refereed &&
      store.screen !== "camera" &&
      bannerLink("camera", "camera", text),
  );
}

export const cameraScreen = { title: () => t("page.camera.title"), open: pollCamera, view };
