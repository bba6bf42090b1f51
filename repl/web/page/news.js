// What has just happened: the last reveal, the latest lines, and the same for a screen reader.

import { sentence } from "./dice.js";
import { button, byId, h, redraw } from "./dom.js";
import { isCovered, store, update } from "./store.js";

const LATEST = 8; // lines; a phone shows fewer
const REVEAL = 7000; // ms for which a reveal stays at least; then it goes with the next move
let revealed = { id: null };

export const shownNews = () => store.news.filter((event) => !(event.private && isCovered()));

export const lines = (events) =>
  h(
    "ol.news",
    {},
    events.map((event) => h("li", { "data-kind": event.kind }, sentence(event))),
  );

export function drawNews() {
  const reveal = currentReveal();
  redraw("reveal", reveal, () => reveal && revealCard(reveal));
  const goesWithoutSaying = (event, next) =>
    event.kind === "turn" ||
    (event.kind === "seal" && !store.screen.sealing.length) ||
    (event.kind === "move" && next?.kind === "fill");
  const news = shownNews().filter((event, at, all) => !goesWithoutSaying(event, all[at + 1]));
  const revealEnds = news.findLastIndex((event) => event.text === reveal?.events.at(-1).text);
  const latest = news
    .slice(revealEnds + 1)
    .slice(-LATEST)
    .reverse();
  redraw("latest", latest, () => latest.length > 0 && lines(latest));
}

/** It goes only when the game moves, so that the dice never shift under a finger. */
function currentReveal() {
  const { reveal, stamp } = store.table;
  if (!reveal) return null;
  if (reveal.id !== revealed.id) {
    revealed = { id: reveal.id, since: Date.now() };
    scrollTo(0, 0);
    setTimeout(backToTheDice, REVEAL);
  } else if (stamp !== revealed.stamp && Date.now() - revealed.since >= REVEAL) {
    store.revealSeen = reveal.id;
  }
  revealed.stamp = stamp;
  return reveal.id === store.revealSeen ? null : reveal;
}

/** A long reveal can push them off a phone's screen. */
function backToTheDice() {
  const waiting = store.screen?.offers.length > 0 && byId("reveal").hasChildNodes();
  if (waiting && !scrollY) byId("felt").scrollIntoView({ block: "nearest" });
}

function revealCard({ id, events }) {
  const list = lines(events);
  [...list.children].forEach((line, at) => line.style.setProperty("--place", at));
  const close = () => update({ revealSeen: id });
  return [list, button(".close", "×", close, { "aria-label": "Put this away" })];
}

export function speak(texts) {
  const log = byId("spoken");
  log.append(...texts.map((text) => h("p", {}, text)));
  while (log.children.length > 30) log.firstChild.remove();
}

let toastEnds;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastEnds);
  toastEnds = setTimeout(() => (byId("toast").textContent = ""), 5000);
}
