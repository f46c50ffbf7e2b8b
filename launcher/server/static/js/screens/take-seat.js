// The screen on which a player takes a seat with this phone, or leaves it.

import { actionProps } from "../commands.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { nameTag } from "../names.js";
import { leaveSeat, ownSeat, takeSeat } from "../own-seat.js";
import { playersOf } from "../store.js";

const NAME_EM = 10;

function view(state, book) {
  if (!book) {
    return [
      h("p", t("page.sit.no-game")),
      h("a.button.primary", { href: "#new" }, t("page.new.title")),
    ];
  }
  const own = ownSeat(state);
  const note = (seat) =>
    seat === own ? t("page.sit.this-phone") : seat.phone && t("page.sit.has-phone");
  const row = (seat) =>
    h(
      "li",
      { "data-player": seat.color },
      h(
        "button",
        actionProps(`sit ${seat.name}`, () => takeSeat(seat)),
        nameTag(seat.name, playersOf(state), NAME_EM),
        " ",
        h("span.hint", note(seat)),
      ),
    );
  return [
    h("p", t("page.sit.who")),
    h("ul.box.roster", state.seats.map(row)),
    own && h("button.button", actionProps("leave seat", leaveSeat), t("page.sit.leave")),
  ];
}

export const takeSeatScreen = { title: () => t("page.sit.title"), view };
