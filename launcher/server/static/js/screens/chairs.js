// A picture of the table with its chairs, for saying who sits where.

import { actionProps } from "../commands.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { shortName } from "../names.js";
import { layOut } from "../table/geometry.js";

const SIZE = { width: 296, height: 236 }; // This is the size on the narrowest phone.
const NAME_PX = 12;
const PADDING_PX = 6;

/** Returns the game's chairs and any players who sit between them, clockwise. */
export function placesOf({ chairs, seats }) {
  const betweenChairs = seats
    .filter(({ chair }) => chair === null)
    .map(({ name, angle }) => ({ player: name, angle, number: null }));
  const clockwiseFromFirst = ({ angle }) => (angle - (chairs[0]?.angle ?? 0) + 360) % 360;
  return [...chairs, ...betweenChairs].sort(
    (one, other) => clockwiseFromFirst(one) - clockwiseFromFirst(other),
  );
}

/**
 * Draws `chairs`, each `{number, player, color, note}`, clockwise. `onTap` gets a chair's index.
 */
export function chairPicture(chairs, { chosen, onTap, middle }) {
  const { seat, places } = layOut(SIZE, chairs.length);
  const players = chairs.map(({ player }) => player).filter(Boolean);
  const across = (px) => `${(100 * px) / SIZE.width}%`;
  const down = (px) => `${(100 * px) / SIZE.height}%`;
  const chair = ({ number, player, color, note }, place) =>
    h(
      "button.chair",
      {
        ...actionProps(`chair ${number} ${player}`, () => onTap(place)),
        class: !player && "free",
        "aria-label": [number && t("page.chairs.chair", { number }), player]
          .filter(Boolean)
          .join(", "),
        "aria-pressed": place === chosen,
        "data-player": color,
        vars: { x: across(places[place].x), y: down(places[place].y) },
      },
      h("small", [number, note].filter(Boolean).join(" · ")),
      player && h("bdi.name", shortName(player, players, (seat.width - PADDING_PX) / NAME_PX)),
    );
  return h(
    "div.chairs",
    { vars: { "chair-width": across(seat.width), "chair-height": down(seat.height) } },
    h("div.cloth", middle),
    chairs.map(chair),
  );
}
