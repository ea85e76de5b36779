// The sites that wait for approval, on the Federation page.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { badge, dataTable, failure, notice, section } from "../lib/ui.js";

/** @typedef {{site: string, key: string, address: string, replaces: boolean}} Applicant */

/**
 * @param {Applicant[]} waiting
 * @param {boolean} mayApprove
 * @param {HTMLElement} outcome where the result shows, which outlasts the list
 * @param {AbortSignal} signal
 * @returns {HTMLElement | null}
 */
export function applicantList(waiting, mayApprove, outcome, signal) {
  if (waiting.length === 0) return null;
  /** @type {(applicant: Applicant) => Promise<void>} */
  const approve = async ({ site, key }) => {
    try {
      const { warnings = [] } = await post("members/approve", { site, key }, signal);
      outcome.replaceChildren(notice("info", [`Approved ${site}, with the key ${key}`, ...warnings].join("; "), "."));
    } catch (error) {
      outcome.replaceChildren(failure(error));
    }
  };
  return section("Waiting for approval",
    h("p", { class: "muted" }, "Anyone with the secret can wait under any name. ",
      mayApprove ? "Ask that site’s operator for the key that its status shows, and approve only that." : "An admin can approve a site."),
    dataTable(waiting, [
      { title: "Site", cell: (applicant) => [h("span", { class: "name" }, applicant.site), applicant.replaces && [" ", badge("would replace the member of that name", "warn")]] },
      { title: "Key", cell: (applicant) => h("code", {}, applicant.key) },
      { title: "Address", cell: (applicant) => h("code", {}, applicant.address) },
      ...(mayApprove ? [{ title: "Decision", cell: (/** @type {Applicant} */ applicant) => h("button", { onclick: () => approve(applicant) }, "Approve") }] : []),
    ]));
}
