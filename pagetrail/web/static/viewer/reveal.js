const MARGIN = 48;

/** Centres the marks if they fit, and otherwise shows their start, or the first searched word if that is further on. */
export function reveal(scroller, marks, word) {
  if (!marks.length) return;
  const frame = scroller.getBoundingClientRect();
  const top = marks[0].getBoundingClientRect().top;
  const height = Math.max(0, marks[marks.length - 1].getBoundingClientRect().bottom - top);
  scroller.scrollTop += top - frame.top - Math.max(MARGIN, (frame.height - height) / 2);
  const found = word?.getBoundingClientRect();
  if (found?.bottom > frame.bottom - 2 * MARGIN) scroller.scrollTop += found.top - frame.top - frame.height / 2;
}
