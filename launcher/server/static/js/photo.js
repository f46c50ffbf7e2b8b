// Taking a photograph of a hand, and having the camera's process read it. A file input needs no
// HTTPS. The result is a draft, which `screens/photo.js` shows.

import { apiUrl } from "./connection.js";
import { h } from "./dom.js";
import { draftOf, setDraft } from "./drafts.js";
import { sameRound } from "./expected.js";
import { dataUrlOf, toJpeg } from "./jpeg.js";
import { t } from "./messages.js";
import { sleep } from "./requests.js";
import { goTo, notify } from "./store.js";

/**
 * This draft has the `player` and the picture's `src`. Once it has been read, it also has either a
 * `problem`, or the API's `cards` and `hidden`.
 */
export const PHOTO = "photograph";
const PICTURE = { maxSidePx: 1600, maxBytes: 512 * 1024 };
const MAX_ATTEMPTS = 20;
const RETRY_MS = 500;

/** Draws an invisible input, which fills the label around it. */
export function photoInput(state, player, props) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    if (file) readPhoto(state, player, file);
    target.value = ""; // The same file can then be chosen again.
  };
  const input = { type: "file", accept: "image/*", capture: "environment" };
  return h("input.photo-input", { ...input, ...props, onchange });
}

async function readPhoto(state, player, file) {
  const jpeg = await shrink(file).catch(() => null);
  if (!jpeg) return notify(t("page.photo.unreadable"));
  const photo = { player, src: await dataUrlOf(jpeg) };
  setDraft(PHOTO, photo, sameRound(state));
  goTo("photo");
  const { ok, cards, hidden, error } = await ask(state, jpeg);
  if (draftOf(PHOTO) !== photo) return; // A newer photograph or the next round has replaced it.
  const result = ok ? { cards, hidden } : { problem: error.message };
  setDraft(PHOTO, { ...photo, ...result }, sameRound(state));
}

async function shrink(file) {
  const image = new Image();
  image.src = await dataUrlOf(file);
  await image.decode();
  return toJpeg(image, PICTURE);
}

/** It tries again while other phones' hands are being read, or while this phone wakes its Wi-Fi. */
async function ask({ game, edition }, body) {
  const address = apiUrl("/api/camera/hand", { game, edition });
  const unanswered = { error: { code: "busy", message: t("page.camera.unanswered") } };
  for (let attempt = 1; ; attempt++) {
    const answer = await fetch(address, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => unanswered);
    if (answer.error?.code !== "busy" || attempt === MAX_ATTEMPTS) return answer;
    await sleep(RETRY_MS);
  }
}
