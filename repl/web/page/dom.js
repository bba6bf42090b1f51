// Making and replacing elements. Text only ever becomes text nodes, so no name can be markup.

export const byId = (id) => document.getElementById(id);

const present = (child) => child || child === 0;

/** `h("p.note", {onclick, ...attributes}, ...children)`. False and null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(present));
  return element;
}

/** A control's `data-key` lets it keep the focus when it is drawn again. */
export function button(selector, label, onclick, attributes = {}) {
  const key = attributes["aria-label"] ?? String(label);
  return h(`button${selector}`, { type: "button", "data-key": key, onclick, ...attributes }, label);
}

const TAP_GAP = 450; // ms
const FINGER = 24; // px
let lastTap = { at: -Infinity };

/**
 * A double tap is one tap: nothing acts under a finger that has only just tapped and has not moved.
 * Only a control that is marked `data-repeats`, such as a key of the keypad, can be tapped again.
 */
function ignoreSecondTap(event) {
  if (!event.detail || event.target.closest("input, select, label, textarea")) return;
  const control = event.target.closest("[data-repeats]");
  const key = control && (control.dataset.key ?? "");
  const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY, key };
  const unmoved = Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < FINGER;
  if (tap.at - lastTap.at < TAP_GAP && unmoved && (key === null || key !== lastTap.key)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastTap = tap;
  }
}
addEventListener("click", ignoreSecondTap, { capture: true });

const drawnFrom = new WeakMap();

/** Fills a region, unless its inputs are as before: others' comings and goings spoil no tap. */
export function redraw(id, inputs, build) {
  const region = byId(id);
  const signature = JSON.stringify(inputs);
  if (drawnFrom.get(region) === signature) return;
  drawnFrom.set(region, signature);
  const focused = region.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = [...region.children].map((child) => child.scrollLeft);
  region.replaceChildren(...[build()].flat(Infinity).filter(present));
  [...region.children].forEach((child, at) => scrolled[at] && child.scrollTo(scrolled[at], 0));
  if (focused) {
    const controls = [...region.querySelectorAll("[data-key]")];
    controls.find((each) => each.dataset.key === focused)?.focus({ preventScroll: true });
  }
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A verb or a move, as it reads on a button. */
export const worded = (text) => capital(text.replaceAll("_", " "));

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** A player's initial, in the colour of their seat. */
export function badge(name, seat) {
  const initial = [...name][0].toUpperCase();
  return h("span.badge", { "aria-hidden": true, "data-seat": seat % 8 }, initial);
}
