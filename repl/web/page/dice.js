// A die, and a line of news with its dice drawn in.

import { h } from "./dom.js";
import { store } from "./store.js";

const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A kind that is named for a colour is painted by dice.css. It is always named as well. */
export function die({ word, face, pips, kind, card }, { named = false } = {}) {
  if (face !== null && typeof card === "string") {
    return h("span.playing-card", {}, h("b", {}, face.replaceAll("_", " ")), h("small", {}, card));
  }
  const label = face === null ? `hidden ${named ? kind : ""} die` : word;
  const attributes = { role: "img", "aria-label": label, "data-kind": kind.toLowerCase() };
  const marks = pips
    ? PIPS[pips].map((place) => h("i", { "data-place": place }))
    : h("b", { "data-long": face?.length > 2 }, face ?? "?");
  return h(`span.die${face === null ? ".down" : ""}`, attributes, marks);
}

export const faceDown = (each) => ({ ...each, face: null, pips: null });

/** The die that shows this word, if the game has one. */
export const dieFor = (word) =>
  store.sides.find((side) => side.word === word && side.card === null) ?? null;

export function sentence(event) {
  if (event.kind === "move") {
    return event.player + event.text.slice(event.player.length).replaceAll("_", " ");
  }
  const run = event.kind !== "start" && event.dice.every(dieFor) && runOf(event.dice, event.text);
  if (!run) return event.text;
  const dice = run[1].split(" ").map((word) => die(dieFor(word)));
  const after = event.text.slice(run.index + run[0].length).replace(/^\.$/, "");
  return [event.text.slice(0, run.index + 1), h("span.row", {}, dice), after];
}

/** The last place where a text lists these words, in any order. */
function runOf(words, text) {
  const any = `(?:${words.map((word) => word.replace(/[^\p{L}\d]/gu, "\\$&")).join("|")})`;
  const pattern = ` (${any}(?: ${any}){${words.length - 1}})(?=[ .]|$)`;
  return words.length > 0 && [...text.matchAll(new RegExp(pattern, "g"))].at(-1);
}
