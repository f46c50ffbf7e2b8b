// The die: a cube that tumbles, and lands on the face that was rolled.

import { dieFace } from "../cards.js";
import { h } from "../dom.js";
import { dieFaceName } from "../phrases.js";
import { t } from "../words.js";

// How each side of the cube is turned from the front, about x and then y.
const SIDES = [
  [0, 0],
  [0, 90],
  [0, 180],
  [0, 270],
  [90, 0],
  [270, 0],
];

export function die(state, book) {
  const face = state.die;
  if (!face && !state.can.roll) return null;
  const turned = (side) => ({ x: `${SIDES[side][0]}deg`, y: `${SIDES[side][1]}deg` });
  return h(
    "div.die",
    {
      key: face ?? "waiting",
      role: "img",
      "aria-label": face
        ? t("page.die.shows", { face: dieFaceName(book, face) })
        : t("page.die.title"),
    },
    h(
      "div.cube",
      { class: face ? "rolled" : "waiting", vars: turned(face ? book.die.indexOf(face) : 0) },
      book.die.map((name, side) =>
        h("div.side-of-die", { vars: turned(side) }, dieFace(book, name)),
      ),
    ),
  );
}
