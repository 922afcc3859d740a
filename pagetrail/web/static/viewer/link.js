// A link in a document, which shows what it leads to while it has the pointer or the focus.

import { html, useId, useLayoutEffect, useRef, useState } from "../core/ui.js";

const [DELAY, GAP] = [250, 8];

/** In the top layer, so that no scrolling pane cuts it off. It opens towards the larger part of the window. */
function Preview({ id, anchor, children }) {
  const element = useRef();
  useLayoutEffect(() => {
    element.current.showPopover();
    const [box, { style, offsetWidth }] = [anchor.getBoundingClientRect(), element.current];
    style.left = `${Math.max(GAP, Math.min(box.left, innerWidth - offsetWidth - GAP))}px`;
    if (box.top < innerHeight / 2) style.top = `${box.bottom + GAP}px`;
    else style.bottom = `${innerHeight - box.top + GAP}px`;
  }, []);
  return html`<span ref=${element} id=${id} class="preview" popover="manual" role="tooltip">${children}</span>`;
}

/**
 * On a page it is an empty box over the printed words, and its later lines are `repeated`.
 * Tab passes over those, and over terms, which are too many; the References tab lists them.
 */
export function Link({ link, style, repeated, children }) {
  const [anchor, timer, id] = [useRef(), useRef(), useId()];
  const [shown, setShown] = useState(false);
  function show(wanted) {
    clearTimeout(timer.current);
    if (wanted) timer.current = setTimeout(() => setShown(true), DELAY);
    else setShown(false);
  }
  return html`
    <a ref=${anchor} class="link ${link.kind ?? ""}" href=${link.href} style=${style}
      aria-label=${children ? undefined : link.label} aria-describedby=${shown ? id : undefined}
      tabindex=${repeated || link.kind === "term" ? -1 : undefined} aria-hidden=${repeated || undefined}
      onPointerEnter=${() => show(true)} onPointerLeave=${() => show(false)} onClick=${() => show(false)}
      onFocus=${() => show(true)} onBlur=${() => show(false)}
      onKeyDown=${(event) => event.key === "Escape" && show(false)}
    >${children}</a>
    ${shown && html`<${Preview} id=${id} anchor=${anchor.current}>${link.preview()}<//>`}
  `;
}
