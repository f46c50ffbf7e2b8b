// The QR code that lets another phone join.

import { h } from "../dom.js";
import { fetched } from "../fetched.js";
import { store } from "../store.js";
import { t } from "../words.js";

export function qrCode() {
  // A new address for each connection, since the token may have been replaced.
  const src = `/api/page.svg?connection=${store.connections}`;
  return h("img.qr-code", { src, alt: t("page.invite.code") });
}

function invitation({ address }) {
  const onlyHere = /^http:\/\/(127\.|localhost|\[::1\])/.test(address);
  return h(
    "div.invite",
    null,
    qrCode(),
    h("p", null, t("page.invite.how")),
    h("p.address", null, address),
    onlyHere && h("p.hint", null, t("page.invite.only-here")),
  );
}

export const inviteScreen = {
  title: () => t("page.invite.title"),
  view: () => fetched("/api/page", {}, invitation),
};
