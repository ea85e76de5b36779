// Draws tables and their joins with Cytoscape. A canvas is only a picture, so each page also lists what it draws.
import cytoscape from "../third_party/cytoscape/cytoscape.esm.min.mjs";
import { h, svg } from "./dom.js";
import { TRUST, columnPairs, hopKey } from "./joins.js";
import { fullName, siteBadge, siteColour } from "./ui.js";

/** @typedef {import("./joins.js").Hop} Hop */
/** @typedef {{table: import("./ui.js").Table, column: number, row: number, caption?: string}} Box a table at its place in the grid */
/** @typedef {{boxes: Box[], hops: Hop[]}} Scene */
/** @typedef {{x: number, y: number}} Point */

const BOX = { minWidth: 112, height: 52, padding: 26 };
const ROW_HEIGHT = 88;
const MIN_GAP = 96;
const MARGIN = 32;
const LONGEST_LABEL = 28;
/** Above this many joins, only those in focus are labelled. */
const MAX_LABELLED = 10;
const ZOOM = { min: 0.1, legible: 0.62, fitted: 1.1, max: 2.5, step: 1.3 };
const FONT = { name: 14, caption: 11.5, join: 12 };

// Cytoscape adds a style element, which the policy refuses, unless this id is taken. diagram.css has its one rule.
document.head.append(h("meta", { id: "__________cytoscape_stylesheet" }));

const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
const fontFamily = getComputedStyle(document.documentElement).fontFamily;

export class Diagram {
  #canvas;
  #legend = h("figcaption", { class: "row" });
  #cy;

  /**
   * @param {{label: string, signal: AbortSignal, onTable: (name: string) => void, onJoin?: (key: string) => void}} options
   */
  constructor({ label, signal, onTable, onJoin }) {
    this.#canvas = h("div", { class: "canvas", role: "img", "aria-label": label });
    const tool = (/** @type {string} */ text, /** @type {string} */ name, /** @type {() => void} */ onclick) =>
      h("button", { type: "button", class: "quiet", "aria-label": name, title: name, onclick }, text);
    this.element = h("figure", { class: "diagram", "aria-busy": "true" },
      this.#canvas, this.#legend,
      h("div", { class: "tools" },
        tool("−", "Zoom out", () => this.#zoom(1 / ZOOM.step)),
        tool("+", "Zoom in (or Ctrl and the wheel)", () => this.#zoom(ZOOM.step)),
        tool("Fit", "Fit the whole diagram", () => this.#fit(ZOOM.min))));
    // A plain turn of the wheel scrolls the page.
    this.element.addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), { capture: true, passive: true });

    signal.throwIfAborted();
    const cy = (this.#cy = cytoscape({
      container: this.#canvas, layout: { name: "preset", fit: false }, minZoom: ZOOM.min, maxZoom: ZOOM.max,
      autoungrabify: true, autounselectify: true, boxSelectionEnabled: false,
    }));
    cy.on("tap", "node", (/** @type {any} */ event) => onTable(event.target.data("name")));
    cy.on("tap", "edge", (/** @type {any} */ event) => onJoin?.(event.target.data("key")));
    cy.on("mouseover mouseout", "node, edge", (/** @type {any} */ { type, target }) => {
      const over = type === "mouseover";
      target.toggleClass("hovered", over);
      this.#canvas.title = over ? target.data("tip") : "";
      this.#canvas.classList.toggle("pointing", over && (target.isNode() || Boolean(onJoin)));
    });

    // Cytoscape remembers where the canvas is, and does not see the page scroll or shift.
    for (const type of ["pointerenter", "pointerdown"]) this.#canvas.addEventListener(type, () => cy.resize(), { signal });
    addEventListener("scrollend", () => cy.resize(), { signal });

    // The canvas has a size, and its colours can be read, only once the page is shown.
    const sizes = new ResizeObserver(() => {
      if (this.element.ariaBusy === "true") this.#paint();
      cy.resize();
      this.#fit(ZOOM.legible);
      this.element.ariaBusy = "false";
    });
    sizes.observe(this.#canvas);
    addEventListener("themechange", () => this.element.isConnected && this.#paint(), { signal });
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      cy.destroy();
    });
  }

  /**
   * Replaces what is drawn. The first box stays in view if not all fit.
   * @param {Scene} scene
   */
  draw(scene) {
    const rows = scene.boxes.map((box) => box.row);
    this.#canvas.style.setProperty("--needed", `${(Math.max(...rows) - Math.min(...rows)) * ROW_HEIGHT + BOX.height + 3 * MARGIN}px`);
    this.#legend.replaceChildren(...legend(scene));
    this.#cy.elements().remove();
    this.#cy.add(elementsOf(scene));
    if (!this.element.isConnected) return;
    this.#paint();
    this.#fit(ZOOM.legible);
  }

  /**
   * Brings some tables and joins forward.
   * @param {{tables: string[], joins: string[], fadeOthers?: boolean}} focus full names, and keys of hops
   */
  highlight({ tables, joins, fadeOthers = false }) {
    const crowded = this.#cy.edges().length > MAX_LABELLED;
    this.#cy.batch(() => this.#cy.elements().forEach((/** @type {any} */ element) => {
      const chosen = element.isNode() ? tables.includes(element.data("name")) : joins.includes(element.data("key"));
      element.toggleClass("chosen", chosen).toggleClass("faded", !chosen && fadeOthers).toggleClass("unlabelled", !chosen && crowded);
    }));
  }

  #paint() {
    this.#cy.style(stylesheet(colourReader(this.element)));
  }

  /** @param {number} factor */
  #zoom(factor) {
    const cy = this.#cy;
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  /** @param {number} least the lowest zoom to go to */
  #fit(least) {
    const cy = this.#cy;
    const all = cy.elements().boundingBox();
    const zoom = Math.max(least, Math.min(ZOOM.fitted, (cy.width() - MARGIN) / all.w, (cy.height() - MARGIN) / all.h));
    const focus = cy.nodes().first().position();
    /** @type {(room: number, start: number, length: number, at: number) => number} */
    const offset = (room, start, length, at) => {
      const spare = room - length * zoom;
      const onFocus = Math.min(MARGIN / 2, Math.max(spare - MARGIN / 2, room / 2 - (at - start) * zoom));
      return (spare >= 0 ? spare / 2 : onFocus) - start * zoom;
    };
    cy.viewport({ zoom, pan: { x: offset(cy.width(), all.x1, all.w, focus.x), y: offset(cy.height(), all.y1, all.h, focus.y) } });
  }
}

/**
 * Cuts the middle out of a long name, since names often differ only at the end.
 * @param {string} text
 * @returns {string}
 */
function shorten(text) {
  const letters = [...text.replace(/\s+/g, " ")];
  if (letters.length > LONGEST_LABEL) letters.splice(LONGEST_LABEL / 2, letters.length - LONGEST_LABEL + 1, "…");
  return letters.join("");
}

/** @type {(text: string, size: number, weight?: string) => number} */
function widthOf(text, size, weight = "normal") {
  ruler.font = `${weight} ${size}px ${fontFamily}`;
  return Math.max(...text.split("\n").map((line) => ruler.measureText(line).width));
}

/**
 * Names a join's columns, those of the table on the left first.
 * @type {(hop: Hop, leftwards?: boolean) => string}
 */
function joinLabel(hop, leftwards = false) {
  const ends = [columnPairs(hop).map((pair) => pair.from.column).join(", "), columnPairs(hop).map((pair) => pair.to.column).join(", ")];
  const [left, right] = leftwards ? ends.reverse() : ends;
  return left === right ? shorten(left) : `${shorten(left)}\n= ${shorten(right)}`;
}

/**
 * Cytoscape's elements for a scene. A node takes one label, so each table's caption is a node of its own.
 * @param {Scene} scene
 * @returns {object[]}
 */
function elementsOf({ boxes, hops }) {
  const joins = [...new Map(hops.map((hop) => [hopKey(hop), hop]))];
  const gap = Math.max(MIN_GAP, ...joins.map(([, hop]) => widthOf(joinLabel(hop), FONT.join) + 56));
  const sized = boxes.map((box) => {
    const [label, caption] = [shorten(box.table.table), shorten(box.caption ?? box.table.site)];
    const width = Math.max(BOX.minWidth, widthOf(label, FONT.name, "bold") + BOX.padding, widthOf(caption, FONT.caption) + BOX.padding);
    return { ...box, label, caption, width, x: 0, y: box.row * ROW_HEIGHT };
  });
  let left = 0;
  for (const column of [...new Set(sized.map((box) => box.column))].sort((a, b) => a - b)) {
    const stack = sized.filter((box) => box.column === column);
    const width = Math.max(...stack.map((box) => box.width));
    for (const box of stack) Object.assign(box, { width, x: left + width / 2 });
    left += width + gap;
  }
  const nodes = sized.flatMap(({ table, label, caption, width, x, y }, i) => {
    const data = { name: fullName(table), tip: fullName(table), colour: `site-${siteColour(table.site)}`, width };
    return [
      { classes: "table", data: { ...data, id: `table${i}`, label }, position: { x, y }, pannable: true },
      { classes: "caption", data: { ...data, id: `caption${i}`, label: caption }, position: { x, y: y + 11 } },
    ];
  });
  const indexes = new Map(boxes.map((box, i) => [fullName(box.table), i]));
  /** @type {Map<string, number>} */
  const parallel = new Map();
  const edges = joins.map(([key, hop], i) => {
    const [from, to] = [hop.from, hop.to].map((end) => indexes.get(fullName(end)) ?? 0);
    const pair = String([Math.min(from, to), Math.max(from, to)]);
    const earlier = parallel.get(pair) ?? 0;
    parallel.set(pair, earlier + 1);
    const bend = bendOf(sized[from], sized[to], sized, earlier);
    const tip = columnPairs(hop).map(({ from, to }) => `${from.table}:${from.column} = ${to.table}:${to.column}`).join("\n");
    return {
      classes: [hop.basis, bend !== 0 && "bent", hop.cardinality === "N:1" && "forward", hop.cardinality === "1:N" && "backward"].filter(Boolean),
      data: { id: `join${i}`, source: `table${from}`, target: `table${to}`, key, label: joinLabel(hop, sized[to].x < sized[from].x), tip, bend },
    };
  });
  return [...nodes, ...edges];
}

/**
 * How far a join curves, to pass other tables and the earlier joins of the same two.
 * @param {Point} from
 * @param {Point} to
 * @param {(Point & {width: number})[]} boxes
 * @param {number} earlier
 * @returns {number}
 */
function bendOf(from, to, boxes, earlier) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const others = boxes.filter((box) => box !== from && box !== to);
  const along = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);
  const isClear = (/** @type {number} */ bend) => along.every((t) => {
    const aside = (2 * t * (1 - t) * bend) / length;
    const [x, y] = [from.x + t * dx - aside * dy, from.y + t * dy + aside * dx];
    return others.every((box) => Math.abs(x - box.x) > box.width / 2 + 8 || Math.abs(y - box.y) > BOX.height / 2 + 8);
  });
  const bends = [0, -1, 1, -2, 2, -3, 3, -4, 4].map((step) => step * ROW_HEIGHT * (Math.sign(dx) || Math.sign(dy)));
  return bends.filter(isClear)[earlier] ?? bends[earlier % bends.length];
}

/**
 * Reads the theme's colours. A variable's own value is light-dark(…), which only a computed property resolves.
 * @param {HTMLElement} place
 * @returns {(variable: string) => string}
 */
function colourReader(place) {
  /** @type {Record<string, string>} */
  const known = {};
  return (variable) => {
    if (!known[variable]) {
      const probe = place.appendChild(h("span"));
      probe.style.color = `var(--${variable})`;
      known[variable] = getComputedStyle(probe).color;
      probe.remove();
    }
    return known[variable];
  };
}

/**
 * @param {(variable: string) => string} colour
 * @returns {object[]}
 */
function stylesheet(colour) {
  const ofSite = (/** @type {any} */ node) => colour(node.data("colour"));
  const line = (/** @type {string} */ name) => ({ "line-color": colour(name), "source-arrow-color": colour(name), "target-arrow-color": colour(name) });
  return Object.entries({
    "core": { "active-bg-opacity": 0 },
    "node, edge": { "label": "data(label)", "font-family": fontFamily, "color": colour("text"), "overlay-opacity": 0 },
    ".table": {
      "shape": "round-rectangle", "width": "data(width)", "height": BOX.height,
      "background-color": ofSite, "background-opacity": 0.08, "border-color": ofSite, "border-width": 1.25,
      "font-size": FONT.name, "font-weight": "bold", "text-valign": "center", "text-margin-y": -8,
    },
    ".table.chosen": { "border-width": 2.5, "background-opacity": 0.16 },
    ".table.hovered": { "background-opacity": 0.26 },
    ".caption": { "width": 1, "height": 1, "background-opacity": 0, "events": "no", "color": ofSite, "font-size": FONT.caption, "text-valign": "center" },
    "edge": {
      ...line("muted"), "curve-style": "straight", "width": 1.5, "font-size": FONT.join, "color": colour("muted"), "text-wrap": "wrap", "line-height": 1.2,
      "text-background-color": colour("surface"), "text-background-opacity": 1, "text-background-padding": 3, "text-events": "yes",
    },
    ".bent": { "curve-style": "unbundled-bezier", "control-point-distances": "data(bend)", "control-point-weights": 0.5, "edge-distances": "node-position" },
    ".forward": { "target-arrow-shape": "triangle" },
    ".backward": { "source-arrow-shape": "triangle" },
    ".inferred": { "line-style": "dashed", "line-dash-pattern": [6, 4] },
    "edge.chosen": { ...line("text"), "width": 2, "color": colour("text"), "z-index": 1 },
    "edge.confirmed": { ...line("good"), "width": 4, "arrow-scale": 0.8 },
    "node.faded": { "opacity": 0.55 },
    "edge.faded": { "line-opacity": 0.4 },
    "edge.unlabelled": { "text-opacity": 0, "text-events": "no" },
    "edge.hovered": { "text-opacity": 1, "line-opacity": 1, "color": colour("text"), "z-index": 2 },
  }).map(([selector, style]) => ({ selector, style }));
}

/**
 * @param {Scene} scene
 * @returns {HTMLElement[]}
 */
function legend({ boxes }) {
  const sample = (/** @type {string} */ kind, /** @type {string} */ path) =>
    svg("svg", { class: kind, width: 28, height: 10, "aria-hidden": "true" }, svg("path", { d: path }));
  return [
    ...[...new Set(boxes.map((box) => box.table.site))].sort().map(siteBadge),
    ...Object.entries(TRUST).map(([trust, meaning]) => h("span", { class: "key", title: meaning }, sample(trust, "M0 5H28"), trust)),
    h("span", { class: "key" }, sample("arrow", "M0 5H20V2L26 5L20 8V5"), "many to one"),
  ];
}
