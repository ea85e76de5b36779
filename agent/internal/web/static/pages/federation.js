// The federation's health, and what this site shares. It needs no snapshot, and keeps itself up to date.
import { get } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { partLinks, returnTo } from "../lib/parts.js";
import { badge, caveats, count, counted, dataTable, empty, later, notice, section, siteBadge, siteColour } from "../lib/ui.js";
import { applicantList } from "./applicants.js";
import { disclosure } from "./disclosure.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 5000;

/** @type {import("../main.js").Page} */
export async function render(params, signal) {
  const look = () => Promise.all([get("status", {}, signal), get("members", {}, signal)]);
  const [caller, first] = await Promise.all([get("caller", {}, signal), look()]);
  const [trouble, health, members, problems] = [h("div"), h("div"), h("div", { id: "members" }), h("div")];
  const [waiting, approved] = [h("div", { id: "waiting" }), h("div")];
  const show = changesOnly();

  /** @param {any[]} answers */
  const update = ([status, federation]) => {
    show(trouble, null, () => null);
    show(health, [status, federation.warnings], () => [summary(status), progress(status), caveats(status, federation)]);
    show(members, [federation.results, status.site], () => memberTable(federation.results, status.site));
    show(waiting, federation.waiting, () => applicantList(federation.waiting, caller.role === "admin", approved, signal));
    show(problems, [status.snapshot, status.problems], () =>
      (status.snapshot > 0 ? later(() => problemList(params, signal)) : empty("They are listed once the sources have been read.")));
    setTimeout(poll, status.ready ? IDLE_POLL_MS : BUSY_POLL_MS);
  };
  const poll = () => signal.aborted || look().then(update, (error) => {
    show(trouble, String(error), () => notice("error", `${error.message} What follows may be out of date.`));
    setTimeout(poll, BUSY_POLL_MS);
  });
  update(first);

  const sections = {
    problems: section("Problems", problems),
    disclosure: section("What this site shares",
      caller.role === "reader" ? empty("A curator can see here what leaves this site, column by column.")
        : params.has("disclosure") ? later(() => disclosure(params, signal))
          : h("a", { class: "button", href: href("federation", { ...Object.fromEntries(params), disclosure: 0, at: "disclosure" }) }, "Show it, column by column")),
  };
  for (const [name, part] of Object.entries(sections)) {
    part.id = name;
    if (name === params.get("at")) returnTo(part);
  }
  return { title: "Federation", content: h("div", {}, h("h1", {}, "Federation"), trouble, health, approved, waiting, section("Members", members), Object.values(sections)) };
}

/**
 * Gives a function that draws a place again only if its data has changed, so that polling keeps the focus and the selection.
 * @returns {(place: HTMLElement, data: unknown, draw: () => Child) => void}
 */
function changesOnly() {
  const shown = new Map();
  return (place, data, draw) => {
    const text = JSON.stringify(data);
    if (shown.get(place) !== text) place.replaceChildren(h("div", {}, draw()));
    shown.set(place, text);
  };
}

/** @type {(figure: string | number, label: string) => HTMLElement} */
const tile = (figure, label) => h("div", { class: "card" }, h("dt", {}, label), h("dd", {}, typeof figure === "number" ? count(figure) : figure));

/** @type {(status: any) => HTMLElement} */
const summary = (status) => h("div", {},
  h("p", { class: "muted" }, "Seen from ", siteBadge(status.site), ` · version ${status.version} · `,
    status.failure ? badge("stuck", "bad") : status.ready ? badge("ready", "good") : badge("not ready", "warn")),
  h("dl", { class: "tiles" }, tile(status.members, "Members online"), tile(status.tables, "Tables"), tile(status.columns, "Columns"), tile(status.snapshot || "none yet", "Snapshot")),
  status.failure && notice("error", status.failure));

/** @type {(status: any) => HTMLElement | null} */
const progress = ({ ready, waiting, progress: read }) => (ready ? null : h("div", { class: "notice info reading" },
  h("p", {}, h("strong", {}, "Not ready: "), `waiting for ${waiting}.`),
  read?.tables_total > 0 && [
    h("progress", { max: read.tables_total, value: read.tables_done, "aria-label": "Tables read" }),
    h("p", {}, `${count(read.tables_done)} of ${counted(read.tables_total, "table")} and ${counted(read.rows, "row")} read`)]));

/**
 * @param {any[]} members
 * @param {string} own the answering site
 * @returns {HTMLElement}
 */
function memberTable(members, own) {
  if (members.length === 0) return empty("This site has not joined its federation yet.");
  const shards = members.reduce((sum, member) => sum + member.shards, 0);
  /** @type {(member: any) => HTMLElement} */
  const share = (member) => {
    const part = shards > 0 ? member.shards / shards : 0;
    const bar = h("span", { class: `site-${siteColour(member.site)}` });
    bar.style.width = `${100 * part}%`;
    return h("div", { class: "shard-share" }, h("span", { class: "shard-bar", "aria-hidden": "true" }, bar), `${count(member.shards)} of ${count(shards)}`);
  };
  return dataTable(members, [
    { title: "Site", cell: (member) => [siteBadge(member.site), member.site === own && h("span", { class: "muted" }, " this site")] },
    { title: "State", cell: (member) => (member.alive ? badge("online", "good") : badge("offline", "bad")) },
    { title: "Role", cell: (member) => (member.leader ? h("strong", {}, "leader") : member.voter ? "voter" : "no vote") },
    { title: "Address", cell: (member) => h("code", {}, member.address ?? "–") },
    { title: "Key", cell: (member) => h("code", { title: member.key }, member.key?.slice(0, 9) ?? "–") },
    { title: "Shards", cell: share },
    { title: "Tables", number: true, cell: (member) => count(member.tables) },
    { title: "Postings", number: true, cell: (member) => count(member.postings) },
    { title: "Comparisons", number: true, cell: (member) => count(member.comparisons) },
  ]);
}

/** @type {(params: URLSearchParams, signal: AbortSignal) => Promise<Child>} */
async function problemList(params, signal) {
  const answer = await get("problems", { offset: params.get("problems") ?? "0" }, signal);
  if (answer.total === 0) return empty("None: every table was read without a doubt.");
  return [dataTable(/** @type {any[]} */ (answer.results), [
    { title: "Site", cell: (problem) => siteBadge(problem.site) },
    { title: "Source or table", cell: (problem) => h("span", { class: "name" }, [problem.source, problem.table].filter(Boolean).join("/")) },
    { title: "Problem", cell: (problem) => h("span", { class: "name" }, problem.message) },
  ]), partLinks(answer, "federation", params, "problems")];
}
