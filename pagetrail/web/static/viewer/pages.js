// A document's pages, one under the other, with the page number and the zoom.

import { html, useEffect, useLayoutEffect, useRef, useState } from "../core/ui.js";
import { USER_MOVES } from "../parts/scroller.js";
import { reveal } from "./reveal.js";
import { Sheet } from "./sheet.js";

const A4 = 210 / 297;
const RESTING = 200;

const byPage = (items) => Map.groupBy(items, (item) => item.box.page_num);
const eachBox = (spans) => spans.flatMap((span) => span.boxes.map((box, at) => ({ box, span, first: !at })));

/** The numbers of the pages within a screen's height of the screen. Only they hold an image. */
function useNear(scroller) {
  const [near, setNear] = useState({});
  useEffect(() => {
    const note = (entries) => {
      const moved = Object.fromEntries(entries.map((each) => [each.target.dataset.page, each.isIntersecting]));
      setNear((before) => ({ ...before, ...moved }));
    };
    const observer = new IntersectionObserver(note, { root: scroller.current, rootMargin: "100% 0px" });
    for (const sheet of scroller.current.querySelectorAll(".sheet")) observer.observe(sheet);
    return () => observer.disconnect();
  }, []);
  return near;
}

function pageInSight(scroller) {
  const line = scroller.getBoundingClientRect().top + 0.4 * scroller.clientHeight;
  const sheets = [...scroller.querySelectorAll(".sheet")];
  return (
    1 +
    Math.max(
      0,
      sheets.findLastIndex((sheet) => sheet.getBoundingClientRect().top <= line),
    )
  );
}

export function Pages({ docId, pages, marks, wordBoxes, links, page, onPage, label = "Pages" }) {
  const [scroller, input, resting] = [useRef(), useRef(), useRef()];
  const [zoom, setZoom] = useState(1);
  const [shapes, setShapes] = useState({});
  const near = useNear(scroller);

  // A page's shape is known only once its image is there, so the target is held in view until the user moves.
  const target = useRef();
  const reported = useRef();
  const hold = () => target.current?.();
  function aim(show) {
    target.current = show;
    hold();
  }
  const showPage = (number) => () => {
    const sheet = scroller.current.querySelectorAll(".sheet")[Math.min(Math.max(1, number), pages.length) - 1];
    scroller.current.scrollTop += sheet.getBoundingClientRect().top - scroller.current.getBoundingClientRect().top - 16;
  };
  const showMarks = () =>
    reveal(scroller.current, scroller.current.querySelectorAll(".highlight"), scroller.current.querySelector(".word"));
  const marked = JSON.stringify([marks.map((mark) => [mark.start_pos, mark.end_pos]), wordBoxes[0]]);
  useLayoutEffect(() => {
    if (!page) aim(marks.length ? showMarks : showPage(1));
    else if (page !== reported.current) aim(showPage(page));
    reported.current = page;
  }, [marked, page]);
  useLayoutEffect(hold, [shapes]);
  useLayoutEffect(() => {
    for (const event of USER_MOVES) scroller.current.addEventListener(event, () => aim(null), { passive: true });
    return () => clearTimeout(resting.current);
  }, []);

  const report = (number) => onPage?.((reported.current = number));
  function scrolled() {
    const number = pageInSight(scroller.current);
    if (document.activeElement !== input.current) input.current.value = number;
    clearTimeout(resting.current);
    resting.current = setTimeout(() => target.current || report(number), RESTING);
  }
  function typed() {
    const number = Math.min(Math.max(1, Math.trunc(input.current.valueAsNumber) || 1), pages.length);
    aim(showPage(number));
    report(number);
  }

  function zoomBy(factor) {
    const view = scroller.current;
    const middle = (view.scrollTop + view.clientHeight / 2) / view.scrollHeight;
    target.current = () => {
      view.scrollTop = middle * view.scrollHeight - view.clientHeight / 2;
      view.scrollLeft = (view.scrollWidth - view.clientWidth) / 2;
    };
    setZoom(Math.min(3, Math.max(0.5, zoom * factor)));
  }
  useLayoutEffect(hold, [zoom]);

  const drawn = [eachBox(marks), wordBoxes.map((box) => ({ box })), eachBox(links)].map(byPage);
  const usual = Object.values(shapes)[0] ?? A4;
  const sheet = (each) => {
    const number = each.page_num;
    const [marks, words, links] = drawn.map((boxes) => boxes.get(number));
    const onShape = (shape) => setShapes((known) => (known[number] ? known : { ...known, [number]: shape }));
    return html`<${Sheet} docId=${docId} page=${each} near=${near[number]} shape=${shapes[number] ?? usual}
      onShape=${onShape} marks=${marks} words=${words} links=${links} />`;
  };
  return html`
    <div class="pager">
      <input ref=${input} type="number" min="1" max=${pages.length} defaultValue="1" aria-label="Page"
        onChange=${typed} />
      of ${pages.length}
      <button class="quiet" aria-label="Zoom out" onClick=${() => zoomBy(0.8)}>−</button>
      <button class="quiet" aria-label="Zoom in" onClick=${() => zoomBy(1.25)}>+</button>
    </div>
    <div ref=${scroller} class="scroller" tabindex="0" role="region" aria-label=${label} onScroll=${scrolled}>
      <div class="sheets" style=${{ "--zoom": zoom }}>${pages.map(sheet)}</div>
    </div>
  `;
}
