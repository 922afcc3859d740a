// How the address names some words of a document: by offsets, and a checksum that tells whether they still stand there.

import { path } from "./api.js";
import { useRead } from "./reading.js";

export const NO_SPAN = { id: null, chunk: null, start: null, end: null, sum: null, run: null };

/** FNV-1a. */
export function checksum(text) {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return (sum >>> 0).toString(36);
}

export const quoteOf = (cited) => cited.quote ?? cited.content;

/** The parameters for a hit, a piece of evidence, or anything else with a `doc_id`, `start_pos` and `end_pos`. */
export function spanOf(cited) {
  const quote = quoteOf(cited);
  const proof = quote == null ? { run: cited.run_id } : { sum: checksum(quote) };
  return { ...NO_SPAN, id: cited.doc_id, start: `${cited.start_pos}`, end: `${cited.end_pos}`, ...proof };
}

/** The span in an address, if it has one. Links of the first release name a chunk, and may have no offsets. */
export function spanIn({ id, chunk, start, end, sum, run }) {
  if (chunk) return { ...NO_SPAN, id: chunk.split("/")[0], chunk, start, end, run };
  return id && start && end ? { ...NO_SPAN, id, start, end, sum, run } : null;
}

export const isAt = (span, cited) =>
  span?.id === cited.doc_id && span.start === `${cited.start_pos}` && span.end === `${cited.end_pos}`;

/** Asks where a span stands on the pages, and `words` within it. `gone` says that its words are no longer there. */
export function useLocation(span, words, version) {
  const route = span && (span.chunk ? "/evidence" : path`/documents/${span.id}/span`);
  const query = span && { chunk_id: span.chunk, start_pos: span.start, end_pos: span.end, word: words };
  const read = useRead(route, query, { version: `${version} ${span?.sum}`, series: span?.id });
  const found = read.data?.evidence;
  const answered = found && (!read.loading || isAt(span, found)); // Otherwise it is still of the span before.
  const differs = answered && (span.sum ? span.sum !== checksum(found.quote) : span.run && span.run !== found.run_id);
  return { ...read, data: differs ? undefined : read.data, gone: Boolean(differs) || read.error?.status === 404 };
}
