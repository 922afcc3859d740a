// Builds elements. Strings only ever become text nodes, and the page's policy forbids any other way.

const SVG = "http://www.w3.org/2000/svg";
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, classes, rest) {
  const plain = rest[0]?.constructor === Object;
  for (const [name, value] of Object.entries(plain ? rest[0] : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [key, each] of Object.entries(value)) element.style.setProperty(key, each);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(plain ? rest.slice(1) : rest));
  return element;
}

/** h("a.button", {href}, "Open"). The attributes may be left out; false and null children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** As h, for a document's words: the language picks the fonts and the rules for breaking lines. */
export function words(selector, ...rest) {
  const element = h(selector, ...rest);
  const sample = element.textContent.slice(0, 2000);
  element.dir = "auto";
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(sample)) element.lang = "ja";
  else if (/\p{Script=Han}/u.test(sample)) element.lang = "zh-Hans";
  return element;
}

/** Marks one element of a container as the chosen one. */
export function choose(container, element) {
  for (const other of container.querySelectorAll("[aria-current]")) other.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
}

/** Lets the up and down keys move through a container's items. */
export function arrowKeys(container, selector) {
  container.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const items = [...container.querySelectorAll(selector)];
    const next = step && !event.isComposing && items[items.indexOf(document.activeElement) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  return container;
}
