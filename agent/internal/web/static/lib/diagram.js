// Draws tables with their key columns as rows, and each join from row to row. dagre places the tables.
import { graphlib, layout } from "../third_party/dagre/dagre.esm.mjs";
import { h, svg } from "./dom.js";
import { TRUST, columnPairs, hopKey, proviso } from "./joins.js";
import { fullName, siteBadge, siteColour } from "./ui.js";

/** @typedef {import("./joins.js").Hop} Hop */
/** @typedef {{table: import("./ui.js").Table, column: number, remark?: string, rows?: string[]}} Box a table; one of a lower column goes further left */
/** @typedef {{from: import("./ui.js").Table, to: import("./ui.js").Table, possible?: boolean}} Flow */
/** @typedef {{boxes: Box[], hops: Hop[], flows?: Flow[]}} Scene */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Box & Point & {label: string, caption: string, rows: string[], width: number, height: number}} Placed */

const BOX = { minWidth: 112, head: 42, row: 19, padding: 10 };
const GAP = { across: 72, down: 16, margin: 16, loop: 26 };
const LONGEST_LABEL = 34;
const ZOOM = { min: 0.1, legible: 0.75, fitted: 1.1, max: 2.5, step: 1.3 };
const FONT = { name: 14, caption: 11.5, row: 12 };

const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
const fontFamily = getComputedStyle(document.documentElement).fontFamily;

export class Diagram {
  #canvas;
  #legend = h("figcaption", { class: "row" });
  #picture = svg("svg");
  #size = { width: 1, height: 1 };
  /** @type {Point} */
  #focus = { x: 0, y: 0 };
  #scale = 1;
  #options;

  /**
   * @param {{label: string, signal: AbortSignal, onTable: (name: string) => void, onJoin?: (key: string) => void}} options
   */
  constructor(options) {
    this.#options = options;
    this.#canvas = h("div", { class: "canvas", role: "img", "aria-label": options.label, tabindex: 0 });
    const tool = (/** @type {string} */ text, /** @type {string} */ name, /** @type {() => void} */ onclick) =>
      h("button", { type: "button", class: "quiet", "aria-label": name, title: name, onclick }, text);
    this.element = h("figure", { class: "diagram", "aria-busy": "true" },
      this.#canvas, this.#legend,
      h("div", { class: "tools" },
        tool("−", "Zoom out", () => this.#zoom(this.#scale / ZOOM.step)),
        tool("+", "Zoom in", () => this.#zoom(this.#scale * ZOOM.step)),
        tool("Fit", "Fit the whole diagram", () => this.#fit(ZOOM.min))));

    // The canvas has a width only once the page is shown.
    options.signal.throwIfAborted();
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => {
      this.#fit(ZOOM.legible);
      this.element.ariaBusy = "false";
    }));
    sizes.observe(this.#legend);
    options.signal.addEventListener("abort", () => sizes.disconnect());
  }

  /**
   * Replaces what is drawn. The first box stays in view if not all fit.
   * @param {Scene} scene
   */
  draw(scene) {
    const joins = [...new Map(scene.hops.map((hop) => [hopKey(hop), hop])).values()];
    const { boxes, bends, width, height } = place(scene.boxes, joins, scene.flows);
    [this.#size, this.#focus] = [{ width, height }, boxes.get(fullName(scene.boxes[0].table)) ?? this.#focus];
    this.#picture = svg("svg", { viewBox: `0 0 ${width} ${height}` },
      joins.map((hop) => joinShape(hop, boxes, bends, this.#options.onJoin)),
      scene.flows?.map((flow) => flowShape(flow, boxes, bends)),
      [...boxes.values()].map((box) => tableShape(box, this.#options.onTable)));
    this.#canvas.replaceChildren(this.#picture);
    this.#legend.replaceChildren(...legend(scene));
    if (this.element.isConnected) this.#fit(ZOOM.legible);
  }

  /**
   * Brings some tables and joins forward.
   * @param {{tables: string[], joins: string[], fadeOthers?: boolean}} focus full names, and keys of hops
   */
  highlight({ tables, joins, fadeOthers = false }) {
    for (const shape of this.#picture.querySelectorAll("[data-key]")) {
      const chosen = [...tables, ...joins].includes(shape.getAttribute("data-key") ?? "");
      shape.classList.toggle("chosen", chosen);
      shape.classList.toggle("faded", !chosen && fadeOthers);
    }
  }

  /** @param {number} scale */
  #zoom(scale) {
    this.#scale = Math.min(ZOOM.max, Math.max(ZOOM.min, scale));
    this.#picture.setAttribute("width", String(this.#size.width * this.#scale));
    this.#picture.setAttribute("height", String(this.#size.height * this.#scale));
    this.#canvas.scrollTo(this.#focus.x * this.#scale - this.#canvas.clientWidth / 2, this.#focus.y * this.#scale - this.#canvas.clientHeight / 2);
  }

  /** @param {number} least the lowest zoom to go to */
  #fit(least) {
    const tallest = parseFloat(getComputedStyle(this.#canvas).maxHeight);
    this.#zoom(Math.max(least, Math.min(ZOOM.fitted, (this.#canvas.offsetWidth - 1) / this.#size.width, (tallest - 1) / this.#size.height)));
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
  return ruler.measureText(text).width;
}

/**
 * Sizes and places the tables, and gives the points by which a join passes others.
 * @param {Box[]} given
 * @param {Hop[]} joins
 * @param {Flow[]} [flows]
 * @returns {{boxes: Map<string, Placed>, bends: (left: string, right: string) => Point[], width: number, height: number}}
 */
function place(given, joins, flows = []) {
  const ends = joins.flatMap(columnPairs).flatMap(({ from, to }) => [from, to]);
  const graph = new graphlib.Graph().setGraph({ rankdir: "LR", ranksep: GAP.across, nodesep: GAP.down, marginx: GAP.margin + GAP.loop, marginy: GAP.margin });
  /** @type {Map<string, Placed>} */
  const boxes = new Map();
  for (const box of given) {
    const name = fullName(box.table);
    const rows = box.rows ?? [...new Set(ends.filter((end) => fullName(end) === name).map((end) => end.column))];
    const [label, caption] = [shorten(box.table.table), [shorten(`${box.table.site} / ${box.table.source}`), box.remark].filter(Boolean).join(" · ")];
    const widths = [widthOf(label, FONT.name, "bold"), widthOf(caption, FONT.caption), ...rows.map((row) => widthOf(shorten(row), FONT.row))];
    const size = { width: Math.max(BOX.minWidth, ...widths) + 2 * BOX.padding, height: BOX.head + rows.length * BOX.row + 3 };
    boxes.set(name, { ...box, label, caption, rows, ...size, x: 0, y: 0 });
    graph.setNode(name, boxes.get(name));
  }
  for (const hop of [...joins, ...flows]) {
    const [left, right] = [hop.from, hop.to].map(fullName).sort((a, b) => (boxes.get(a)?.column ?? 0) - (boxes.get(b)?.column ?? 0));
    if (left !== right && !graph.hasEdge(right, left)) graph.setEdge(left, right, {});
  }
  layout(graph);
  /** @type {(left: string, right: string) => Point[]} */
  const bends = (left, right) => {
    const points = graph.edge(left, right)?.points ?? graph.edge(right, left).points.toReversed();
    return points.slice(2, -2);
  };
  return { boxes, bends, width: graph.graph().width, height: graph.graph().height };
}

/** @type {(box: Placed, column: string) => number} */
const rowMiddle = (box, column) => box.y - box.height / 2 + BOX.head + (box.rows.indexOf(column) + 0.5) * BOX.row;

/**
 * @param {Placed} box
 * @param {(name: string) => void} onTable
 * @returns {SVGElement}
 */
function tableShape(box, onTable) {
  const [name, left, top] = [fullName(box.table), box.x - box.width / 2, box.y - box.height / 2];
  const x = left + BOX.padding;
  return svg("g", { class: `table tint-${siteColour(box.table.site)}`, "data-key": name, onclick: () => onTable(name) },
    svg("title", {}, name),
    svg("rect", { x: left, y: top, width: box.width, height: box.height, rx: 6 }),
    svg("text", { class: "label", x, y: top + 18, "font-size": FONT.name }, box.label),
    svg("text", { class: "caption", x, y: top + 34, "font-size": FONT.caption }, box.caption),
    box.rows.length > 0 && svg("path", { d: `M${left} ${top + BOX.head}h${box.width}` }),
    box.rows.map((row) => svg("text", { class: "column", x, y: rowMiddle(box, row) + 4, "font-size": FONT.row }, shorten(row))));
}

/**
 * A line for each pair of a join's columns, with an arrow at the key. A join within a table loops at its side.
 * @param {Hop} hop
 * @param {Map<string, Placed>} boxes
 * @param {(left: string, right: string) => Point[]} bends
 * @param {((key: string) => void) | undefined} onJoin
 * @returns {SVGElement}
 */
function joinShape(hop, boxes, bends, onJoin) {
  const lines = columnPairs(hop).map((pair) => {
    const [child, key] = (hop.reversed ? [pair.to, pair.from] : [pair.from, pair.to]).map((end) => {
      const box = /** @type {Placed} */ (boxes.get(fullName(end)));
      return { name: fullName(end), box, y: rowMiddle(box, end.column) };
    });
    return arrow(child, key, bends);
  });
  const tip = columnPairs(hop).map(({ from, to }) => `${from.table}:${from.column} = ${to.table}:${to.column}`);
  return svg("g", { class: `join-line ${hop.basis}`, "data-key": hopKey(hop), onclick: onJoin && (() => onJoin(hopKey(hop))) },
    svg("title", {}, [...tip, proviso(hop)].filter(Boolean).join("\n")), lines);
}

/**
 * A line from a table to what is made from it.
 * @param {Flow} flow
 * @param {Map<string, Placed>} boxes
 * @param {(left: string, right: string) => Point[]} bends
 * @returns {SVGElement}
 */
function flowShape({ from, to, possible }, boxes, bends) {
  const [start, end] = [from, to].map(fullName).map((name) => ({ name, box: boxes.get(name), y: boxes.get(name).y }));
  return svg("g", { class: possible ? "join-line guess" : "join-line" }, arrow(start, end, bends));
}

/**
 * @param {{name: string, box: Placed, y: number}} child
 * @param {{name: string, box: Placed, y: number}} key where the arrow points
 * @param {(left: string, right: string) => Point[]} bends
 * @returns {SVGElement[]}
 */
function arrow(child, key, bends) {
  const way = Math.sign(key.box.x - child.box.x);
  const start = { x: child.box.x + ((way || 1) * child.box.width) / 2, y: child.y };
  const end = { x: key.box.x - ((way || -1) * key.box.width) / 2, y: key.y };
  let line = `M${start.x} ${start.y}`;
  if (way === 0) line += `C${start.x + GAP.loop * 1.3} ${start.y} ${end.x + GAP.loop * 1.3} ${end.y} ${end.x} ${end.y}`;
  else {
    [...bends(child.name, key.name), end].reduce((from, to) => {
      const middle = (from.x + to.x) / 2;
      line += `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
      return to;
    }, start);
  }
  return [svg("path", { class: "line", d: line }), svg("path", { class: "head", d: `M${end.x} ${end.y}l${-7 * (way || -1)} -3.5v7z` })];
}

/**
 * @param {Scene} scene
 * @returns {HTMLElement[]}
 */
function legend({ boxes, hops, flows }) {
  const sample = (/** @type {string} */ kind, /** @type {string} */ part, /** @type {string} */ path) =>
    svg("svg", { class: `join-line ${kind}`, width: 28, height: 10, "aria-hidden": "true" }, svg("path", { class: part, d: path }));
  return [
    ...[...new Set(boxes.map((box) => box.table.site))].sort().map(siteBadge),
    ...Object.entries(TRUST).filter(([trust]) => hops.some((hop) => hop.basis === trust))
      .map(([trust, meaning]) => h("span", { class: "key", title: meaning }, sample(trust, "line", "M0 5H28"), trust)),
    h("span", { class: "key" }, sample("", "head", "M0 4.4H20V1.5L27 5L20 8.5V5.6H0z"), flows ? "goes into" : "towards the key"),
    ...(flows?.some((flow) => flow.possible) ? [h("span", { class: "key" }, sample("guess", "line", "M0 5H28"), "perhaps")] : []),
  ];
}
