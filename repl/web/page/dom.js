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

const drawnFrom = new WeakMap();

/** Fills a region, unless its inputs are as before: others' comings and goings spoil no tap. */
export function redraw(id, inputs, build) {
  const region = byId(id);
  const signature = JSON.stringify(inputs);
  if (drawnFrom.get(region) === signature) return;
  drawnFrom.set(region, signature);
  const focused = region.contains(document.activeElement) && document.activeElement.dataset.key;
  region.replaceChildren(...[build()].flat(Infinity).filter(present));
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
