// The check-up screen, with the findings of `doctor`, the backup and the report. The banner for a
// weak power supply links here.

import { bannerLink } from "../banners.js";
import { actionProps } from "../commands.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { clearFetched, downloadButton, fetched } from "../requests.js";
import { store, update } from "../store.js";

const statusLabels = () => ({
  fail: ["warning", t("page.checkup.fail")],
  warn: ["warning", t("page.checkup.warn")],
  ok: ["tick", t("page.checkup.ok")],
  skip: ["minus", t("page.checkup.skip")],
});

function finding({ title, status, text }) {
  const [picture, verdict] = statusLabels()[status];
  return h(
    "li",
    { "data-status": status },
    h("h3", icon(picture), t("page.checkup.finding", { title, verdict })),
    text && h("p", text),
  );
}

function findings({ checks }) {
  const again = () => {
    clearFetched();
    update();
  };
  return [
    h("ul.findings", checks.map(finding)),
    h("button.button", actionProps("check again", again), t("page.checkup.again")),
  ];
}

export const checkupScreen = {
  title: () => t("page.checkup.title"),
  view: ({ under_voltage }) => [
    // It is fetched again when the voltage changes.
    fetched("/api/doctor", { under_voltage }, findings),
    downloadButton("/api/backup", t("page.checkup.backup")),
    h("p.hint", t("page.checkup.backup.text")),
    downloadButton("/api/report", t("page.checkup.report")),
    h("p.hint", t("page.checkup.report.text")),
  ],
};

export function powerBanner({ under_voltage }) {
  return h(
    "div.power-banner",
    { role: "status" },
    under_voltage &&
      store.screen !== "checkup" &&
      bannerLink("checkup", "warning", t("page.checkup.under-voltage")),
  );
}
