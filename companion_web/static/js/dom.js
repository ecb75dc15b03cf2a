// Builds elements from plain values. Text is always set as text, never parsed.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  populateElement(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const createButton = (text, onclick, className) =>
  html("button", { type: "button", class: className, onclick }, text);

export const capitalize = (text) => text[0].toUpperCase() + text.slice(1);

/** Replaces the children of `element`. Arrays are flattened, and falsy values are dropped. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/** Wraps `render` to run only when its arguments change, since rendering loses focus and retriggers screen readers. */
export function skipUnchanged(render) {
  let lastKey;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key === lastKey) return;
    lastKey = key;
    render(...values);
  };
}

function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  setChildren(element, children);
  return element;
}
