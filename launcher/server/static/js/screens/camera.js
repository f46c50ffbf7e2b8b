// Setting the camera up: its picture with advice, teaching a deck, and the deck's lessons.

import { camera, keepLooking, order } from "../camera-link.js";
import { card, everyCard, readCard } from "../cards.js";
import { does } from "../commands.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { bookOf, store, update } from "../store.js";
import { capitalised, knows, listed, t } from "../words.js";

let chosen = null; // a game and an edition
let extraCard = "";

const teachable = () => store.books.filter((book) => book.refereed && book.deck_size > 0);
const orders = (book, what) => does(JSON.stringify(what), () => order(book, what));
const crop = (src, alt) => h("img.camera-crop", { src, alt, width: 64, height: 96 });

/** A lesson may be of another edition's card. */
function nameOf(book, name) {
  const face = name.split(" ").at(-1);
  const hasIt = (one) => one.game === book.game && one.faces.some((each) => each.name === face);
  const owner = store.books.find(hasIt);
  return owner ? capitalised(readCard(owner, name).label) : name;
}

function view(state, bookInPlay) {
  const { view: seen, deck } = camera;
  const book = (chosen && bookOf(chosen)) ?? (bookInPlay?.refereed ? bookInPlay : teachable()[0]);
  camera.book = book;
  if (!seen) return h("p", { role: "status" }, absence(state));
  if (seen.teaching) return [teaching(seen.teaching), picture(state, seen)];
  const isCurrent = deck?.game === book.game && deck.edition === book.edition;
  return [picture(state, seen), deckChoice(book), isCurrent && deckPanel(book, deck)];
}

function absence(state) {
  const isThere = state.camera && !["off", "stopped"].includes(state.camera.health);
  return isThere ? t("page.camera.loading") : t("page.camera.none");
}

function picture(state, { picture: src, advice, health, detail, teaching }) {
  const isBlind = !src || ["dark", "covered"].includes(health);
  const tips = advice.filter(({ code }) => !teaching || code !== "no-card");
  const lines = isBlind ? [state.camera?.problem, detail] : tips.map(({ text }) => text);
  const isGood = !isBlind && !teaching && lines.length === 0;
  return h(
    "div.camera-view",
    { key: "picture" },
    h("div.camera-frame", null, src ? h("img", { src, alt: t("page.camera.live") }) : icon("camera")),
    h(
      "div.camera-advice",
      { role: "status" },
      isGood && h("p.camera-good", null, icon("tick"), t("page.camera.good")),
      lines.filter(Boolean).map((line) => h("p", null, line)),
    ),
  );
}

function teaching(sitting) {
  const { text, card: wanted, left, last, any_picture } = sitting;
  const book = bookOf(sitting);
  const skip = does(`skip ${wanted}`, () => order(book, { do: "skip" }));
  return h(
    "div.box.form.teaching",
    { key: "teaching" },
    h(
      "div.camera-wanted",
      null,
      wanted && card("div", book, readCard(book, wanted), { "aria-hidden": true }),
      h(
        "div",
        null,
        h("p", { role: "status" }, h("b", null, text)),
        wanted && h("p.hint", null, t("page.camera.left", { count: left })),
      ),
    ),
    h(
      "div.pair",
      null,
      wanted && h("button.button", skip, t("page.camera.skip")),
      any_picture
        ? h("button.button.primary", skip, t("page.camera.no-more"))
        : h("button.button", orders(book, { do: "stop" }), t("page.camera.stop")),
    ),
    last
      ? h("ul.camera-lessons", null, lessonRow(book, last, t("page.camera.again")))
      : h("p.hint", null, t("page.camera.how")),
  );
}

function lessonRow(book, { id, card: name, picture: src }, action) {
  const label = nameOf(book, name);
  const remove = orders(book, { do: "remove", lesson: id });
  return h(
    "li",
    null,
    crop(src, t("page.camera.crop", { card: label })),
    h("p", null, label),
    h("button.button", { ...remove, "aria-label": `${action}: ${label}` }, action),
  );
}

function deckChoice(book) {
  const books = teachable();
  const title = ({ title, game, edition }) =>
    books.filter((one) => one.game === game).length > 1 && knows(`edition.${edition}.title`)
      ? `${title} · ${t(`edition.${edition}.title`)}`
      : title;
  const choose = ({ target }) => {
    [chosen, extraCard] = [books[target.value], ""];
    update();
  };
  return h(
    "label.field",
    null,
    t("page.camera.deck"),
    h(
      "select",
      { value: String(books.indexOf(book)), onchange: choose },
      books.map((one, place) => h("option", { value: String(place) }, title(one))),
    ),
  );
}

function deckPanel(book, { ok, error, lessons, missing, left_out, many_pictures }) {
  if (!ok) return h("p.complaint", null, error.message);
  const start = orders(book, { do: "start" });
  const leftOut = book.faces.filter(({ name }) => left_out.includes(name)).map(({ title }) => title);
  const count = missing.length + leftOut.length;
  return [
    missing.length === 0 && h("p.camera-good", null, icon("tick"), t("page.camera.taught")),
    leftOut.length > 0 && h("p.hint", null, t("page.camera.left-out", { cards: listed(leftOut) })),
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
        null,
        h("summary", null, h("b", null, t("page.camera.lessons", { count: lessons.length }))),
        oneMore(book),
        h(
          "ul.camera-lessons",
          null,
          [...lessons].reverse().map((one) => lessonRow(book, one, t("page.camera.remove"))),
        ),
      ),
  ];
}

function oneMore(book) {
  const names = everyCard(book);
  const name = names.includes(extraCard) ? extraCard : names[0];
  const choose = ({ target }) => {
    extraCard = target.value;
    update();
  };
  return h(
    "div.camera-one-more",
    null,
    h(
      "label.field",
      null,
      t("page.camera.one-more"),
      h(
        "select",
        { value: name, onchange: choose },
        names.map((value) => h("option", { value }, nameOf(book, value))),
      ),
    ),
    h("button.button", orders(book, { do: "start", card: name }), t("page.camera.add")),
  );
}

/** For every other screen, while a game is on that the camera ought to be following. */
export function cameraTrouble(state) {
  const { health, problem } = state.camera ?? {};
  const text = health === "teaching" ? t("page.camera.busy") : problem;
  return h(
    "div.camera-trouble",
    { role: "status" },
    text &&
      bookOf(state)?.refereed &&
      store.screen !== "camera" &&
      h("a", { href: "#camera" }, icon("camera"), h("span", null, text), icon("onward")),
  );
}

export const cameraScreen = { title: () => t("page.camera.title"), open: keepLooking, view };
