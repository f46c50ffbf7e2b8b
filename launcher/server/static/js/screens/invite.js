// The screen for letting another phone join: by QR code, by its own code, or by the printed card.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { downloadButton, fetched } from "../requests.js";
import { notify, store } from "../store.js";
import { numberInput } from "./fields.js";

export function qrCode() {
  // The URL changes with each connection, because the token may have been replaced.
  const src = `/api/page.svg?connection=${store.connections}`;
  return h("img.qr-code", { src, alt: t("page.invite.code") });
}

function invitation({ address }) {
  const onlyHere = /^http:\/\/(127\.|localhost|\[::1\])/.test(address);
  return h(
    "div.invite",
    qrCode(),
    h("p", t("page.invite.how")),
    h("p.address", address),
    onlyHere && h("p.hint", t("page.invite.only-here")),
  );
}

/**
 * Draws the form that admits a phone. The code must be typed, rather than picked from a list, so
 * that only a phone that somebody is looking at gets in.
 */
function admitForm() {
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = event.target;
    if (!(await send(["admit", "--", form.elements.code.value]))) return;
    form.reset();
    notify(t("door.admitted"));
  };
  const input = numberInput({ name: "code", required: true });
  return h(
    "form.box.form",
    { onsubmit },
    h("label.field", t("page.invite.asking"), input),
    h("button.button", t("page.invite.admit")),
  );
}

export const inviteScreen = {
  title: () => t("page.invite.title"),
  view: ({ has_daemon }) => [
    fetched("/api/page", {}, invitation),
    admitForm(),
    has_daemon && downloadButton("/api/card", t("page.invite.card")),
  ],
};
