// A picture of the table with its chairs, for saying who sits where.

import { does } from "../commands.js";
import { h } from "../dom.js";
import { shortName } from "../names.js";
import { layOut } from "../table/geometry.js";
import { t } from "../words.js";

const SIZE = { width: 296, height: 236 }; // on the narrowest phone; it scales up from there
const NAME_PX = 12;
const PADDING_PX = 6;

/** The game's chairs, and people who have squeezed in between them, clockwise. */
export function placesOf({ chairs, seats }) {
  const squeezed = seats
    .filter(({ chair }) => chair === null)
    .map(({ name, angle }) => ({ player: name, angle, number: null }));
  const round = ({ angle }) => (angle - (chairs[0]?.angle ?? 0) + 360) % 360;
  return [...chairs, ...squeezed].sort((one, other) => round(one) - round(other));
}

/** `chairs` are `{number, player, color, note}`, clockwise. `onTap` is given a place among them. */
export function chairPicture(chairs, { chosen, onTap, middle }) {
  const { seat, places } = layOut(SIZE, chairs.length);
  const players = chairs.map(({ player }) => player).filter(Boolean);
  const across = (px) => `${(100 * px) / SIZE.width}%`;
  const down = (px) => `${(100 * px) / SIZE.height}%`;
  const chair = ({ number, player, color, note }, place) =>
    h(
      "button.chair",
      {
        ...does(`chair ${number} ${player}`, () => onTap(place)),
        class: !player && "free",
        "aria-label": [number && t("page.chairs.chair", { number }), player]
          .filter(Boolean)
          .join(", "),
        "aria-pressed": place === chosen,
        "data-player": color,
        vars: { x: across(places[place].x), y: down(places[place].y) },
      },
      h("small", null, [number, note].filter(Boolean).join(" · ")),
      player &&
        h("bdi.name", null, shortName(player, players, (seat.width - PADDING_PX) / NAME_PX)),
    );
  return h(
    "div.chairs",
    { vars: { "chair-width": across(seat.width), "chair-height": down(seat.height) } },
    h("div.cloth", null, middle),
    chairs.map(chair),
  );
}
