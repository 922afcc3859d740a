// An element that scrolls, and is where it was when the user comes Back.

import { address } from "../core/address.js";
import { useStore } from "../core/store.js";
import { h, useLayoutEffect, useRef } from "../core/ui.js";

export const USER_MOVES = ["wheel", "touchstart", "pointerdown", "keydown"];

const places = new Map();

function usePlace(name) {
  const { visit, returned } = useStore(address);
  const key = `${visit} ${name}`;
  return [key, returned ? places.get(key) : undefined];
}

/** Whether the Scroller of this name is being put back where it was. */
export const useReturning = (name) => usePlace(name)[1] !== undefined;

/** `name` tells it from others on the screen. A new visit starts at the top, unless `stays`. */
export function Scroller({ tag = "div", name, stays, ref, children, ...attributes }) {
  const own = useRef();
  const [element, [key, place]] = [ref ?? own, usePlace(name)];
  useLayoutEffect(() => {
    const scroller = element.current;
    const wanted = place ?? (stays ? scroller.scrollTop : 0);
    const ending = new AbortController();
    const listen = (event, react) => scroller.addEventListener(event, react, { signal: ending.signal, passive: true });

    // The content may still be on its way, so the place is sought until it is reached or the user moves.
    let seeking = true;
    const growth = new MutationObserver(seek);
    function settle() {
      seeking = false;
      growth.disconnect();
    }
    function seek() {
      scroller.scrollTop = wanted;
      if (Math.abs(scroller.scrollTop - wanted) < 1) settle();
    }
    growth.observe(scroller, { childList: true, subtree: true });
    seek();
    places.set(key, wanted);
    for (const event of USER_MOVES) listen(event, settle);
    listen("scroll", () => seeking || places.set(key, scroller.scrollTop));
    return () => (settle(), ending.abort());
  }, [key]);
  return h(tag, { ...attributes, ref: element }, children);
}

/** A screen of one column. */
export const Page = ({ roomy, children, ...attributes }) =>
  h(
    Scroller,
    { name: "page", class: "screen", ...attributes },
    h("div", { class: roomy ? "page roomy" : "page" }, children),
  );
