// The card that says how to play on the buttons alone. It prints by itself, to lie on the table.

import { h } from "../dom.js";
import { fetched } from "../fetched.js";
import { t } from "../words.js";

function card({ title, lines }) {
  const items = lines.map((line) => h("li", null, line));
  return [
    h("article.buttons-card", null, h("h3", null, title), h("ul", null, items)),
    h("button.button", { onclick: () => print() }, t("page.buttons.print")),
  ];
}

export const buttonsScreen = {
  title: () => t("page.buttons.title"),
  view: () => fetched("/api/buttons", {}, card),
};
