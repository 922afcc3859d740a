// Where in a document's provisions the reader is. The address names a provision by its id, as `at`.

import { link } from "../../core/address.js";
import { path } from "../../core/api.js";
import { useList, useRead } from "../../core/reading.js";
import { spanIn, useLocation } from "../../core/spans.js";

const NONE = [];

export const provisionLink = (docId, provisionId) => link("document", { id: docId, at: provisionId });

export const useProvision = (docId, provisionId, options) =>
  useRead(provisionId && path`/documents/${docId}/provisions/${provisionId}`, {}, options);

export const overlaps = (a, b) => a.start_pos < b.end_pos && a.end_pos > b.start_pos;
export const holds = (outer, inner) => outer.start_pos <= inner.start_pos && inner.end_pos <= outer.end_pos;

/**
 * Gives what the address marks, and what holds that: the smallest `provision`, and the `clause` or other section.
 * `problem` says why nothing is marked.
 */
export function usePlace({ doc_id, live_run_id: version }, params, words) {
  const outline = useRead(path`/documents/${doc_id}/outline`, {}, { version });
  const tree = useList(path`/documents/${doc_id}/provisions`, {}, "provisions", { version });
  const named = useProvision(doc_id, params.at, { version, series: doc_id });
  const located = useLocation(params.at ? null : spanIn(params), words, version);

  const provisions = tree.data?.provisions ?? NONE;
  const marked = named.data ?? located.data?.evidence;
  const section = marked && outline.data?.sections.findLast((each) => each.start_pos <= marked.start_pos);
  const holding = () =>
    provisions.findLast((each) => holds(each, marked)) ?? provisions.find((each) => overlaps(each, marked));
  const replaced = located.gone && "The document has been replaced since this link was made.";
  return {
    outline,
    provisions,
    marked,
    wordBoxes: located.data?.word_boxes,
    provision: named.data ?? (marked && holding()),
    clause: section && { ...section, label: section.clause_id ?? "this section" },
    problem: replaced || (named.error ?? located.error)?.message,
  };
}
