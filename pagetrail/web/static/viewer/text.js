// A document without pages.

import { html, useLayoutEffect, useMemo, useRef, Words } from "../core/ui.js";
import { Scroller, useReturning } from "../parts/scroller.js";
import { drawn, rangesOf, unitsOf } from "./ranges.js";
import { reveal } from "./reveal.js";

const Plain = ({ text, layers }) => drawn(text, 0, text.length, layers);

export function Text({ text, Format = Plain, marks, words, links, label = "Text" }) {
  const scroller = useRef();
  const units = useMemo(() => unitsOf(text), [text]);
  const { cited, linked, found } = rangesOf(text, units, marks, words, links);
  const returning = useReturning(label);
  useLayoutEffect(() => {
    if (returning) return;
    reveal(scroller.current, scroller.current.querySelectorAll(".cited"), scroller.current.querySelector(".found"));
  }, [JSON.stringify([cited, found[0]])]);
  return html`
    <${Scroller} ref=${scroller} name=${label} stays class="scroller" tabindex="0" role="region" aria-label=${label}>
      <${Words} tag="article" of=${text} class=${Format === Plain ? "plain" : "formatted"}>
        <${Format} text=${text} layers=${[cited, linked, found]} />
      <//>
    <//>
  `;
}
