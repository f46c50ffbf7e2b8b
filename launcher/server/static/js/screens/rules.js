// The help screens: the game's rules, and the printable card that explains the buttons.

import { card, isNumber } from "../cards.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { houseRuleTitle } from "../phrases.js";
import { fetched } from "../requests.js";
import { firstEditions } from "../store.js";

function rulesView(state, book) {
  if (book) return rulesOf(book, state);
  return firstEditions().map((one) =>
    h(
      "details.box",
      h("summary", h("b", one.title)),
      rulesOf(one, { target: one.target, house: [] }),
    ),
  );
}

function rulesOf(book, { target, house }) {
  const explained = (face, place) =>
    h(
      "li",
      card(
        "div",
        book,
        { face, color: face.wild ? null : book.colors[place % book.colors.length] },
        { "aria-hidden": true },
      ),
      h(
        "p",
        h("b", face.title),
        target && h("span.hint", ` ${t("points", { count: face.points })}`),
        h("br"),
        face.text,
      ),
    );
  const houseRule = (name) => h("li", h("b", `${houseRuleTitle(name)}. `), book.house_rules[name]);
  return h(
    "div.rules",
    h("h3", t("page.rules.how", { game: book.title })),
    h(
      "ol.steps",
      book.how_to_play.map((step) => h("li", step)),
      target && h("li", t("page.rules.target", { target })),
    ),
    house.length > 0 && [h("h3", t("page.rules.house")), h("ul.steps", house.map(houseRule))],
    book.faces.length > 0 && [
      h("h3", t("page.rules.cards")),
      h("ul.glossary", book.faces.filter((face) => !isNumber(face)).map(explained)),
    ],
    book.note && h("p.hint", book.note),
  );
}

export const rulesScreen = { title: () => t("page.rules.title"), view: rulesView };

function buttonsCard({ title, lines }) {
  const items = lines.map((line) => h("li", line));
  return [
    h("article.buttons-card", h("h3", title), h("ul", items)),
    h("button.button", { onclick: () => print() }, t("page.buttons.print")),
  ];
}

export const buttonsScreen = {
  title: () => t("page.buttons.title"),
  view: () => fetched("/api/buttons", {}, buttonsCard),
};
