// The report's attention explorer. Words reach the page only through textContent, so they are never read as markup.
"use strict";

/** @typedef {"source" | "target"} Side */
/** @typedef {{source: string[], target: string[], weights: number[][]}} Alignment Weights are [target][source]. */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} weight */
const percent = (weight) => `${Math.round(100 * weight)}%`;

const modelMenu = /** @type {HTMLSelectElement} */ (byId("model"));
const sentenceMenu = /** @type {HTMLSelectElement} */ (byId("sentence"));
/** @type {{name: string, maps: Alignment[]}[]} */
const models = JSON.parse(byId("alignments").textContent);
/** @type {Alignment} The one on show. */
let map;

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 */
function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/**
 * Marks one word of a sentence, and shades the other sentence by its weights.
 * @param {Side} side
 * @param {number} index
 */
function choose(side, index) {
  const other = side === "target" ? "source" : "target";
  const weights = side === "target" ? map.weights[index] : map.weights.map((row) => row[index]);
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  for (const button of byId(side).querySelectorAll("button")) button.style.removeProperty("--weight");
  byId(other).querySelectorAll("button").forEach((button, i) => button.style.setProperty("--weight", `${weights[i]}`));
  byId(side).children[index].classList.add("chosen");
  byId("matrix").querySelectorAll(`th[scope=${side === "target" ? "row" : "col"}]`)[index].classList.add("chosen");

  const strongest = weights.map((weight, i) => ({weight, word: map[other][i]}))
      .sort((a, b) => b.weight - a.weight)
      .filter(({weight}, rank) => rank === 0 || (rank < 3 && weight >= 0.05))
      .map(({weight, word}) => `“${word}” (${percent(weight)})`).join(", ");
  byId("readout").textContent = side === "target"
      ? `To write “${map.target[index]}”, the model looked at ${strongest}.`
      : `The model looked at “${map.source[index]}” most while writing ${strongest}.`;
}

/** @param {Side} side */
function drawWords(side) {
  byId(side).replaceChildren();
  map[side].forEach((word, index) => {
    const button = add(byId(side), "button", word);
    for (const event of ["pointerenter", "focus", "click"]) button.addEventListener(event, () => choose(side, index));
  });
}

function drawMatrix() {
  byId("matrix").replaceChildren();
  const heading = add(byId("matrix"), "tr");
  add(heading, "th");
  for (const word of map.source) add(Object.assign(add(heading, "th"), {scope: "col"}), "span", word);
  map.weights.forEach((weights, i) => {
    const row = add(byId("matrix"), "tr");
    add(row, "th", map.target[i]).setAttribute("scope", "row");
    row.addEventListener("pointerenter", () => choose("target", i));
    weights.forEach((weight, j) => {
      const cell = add(row, "td");
      cell.style.setProperty("--weight", `${weight}`);
      cell.title = `${map.source[j]} → ${map.target[i]}: ${percent(weight)}`;
    });
  });
}

function showSentence() {
  map = models[modelMenu.selectedIndex].maps[sentenceMenu.selectedIndex];
  drawWords("source");
  drawWords("target");
  drawMatrix();
  choose("target", 0);
}

// Stays on the same sentence, so that two models are easy to compare.
function showModel() {
  const maps = models[modelMenu.selectedIndex].maps;
  const kept = Math.min(Math.max(sentenceMenu.selectedIndex, 0), maps.length - 1);
  sentenceMenu.replaceChildren();
  maps.forEach(({source}, i) => {
    const words = source.filter((word) => word !== "</s>");
    add(sentenceMenu, "option", `${i + 1}. ${words.slice(0, 16).join(" ")}${words.length > 16 ? " …" : ""}`);
  });
  sentenceMenu.selectedIndex = kept;
  showSentence();
}

for (const {name} of models) add(modelMenu, "option", name);
modelMenu.addEventListener("change", showModel);
sentenceMenu.addEventListener("change", showSentence);
showModel();
