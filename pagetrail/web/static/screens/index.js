// Every screen, by its name in the address. Its module's default export is a component that gets {params}.
// `under` keeps it out of the bar, and names the screen that it belongs to. `admin` needs an admin key.

export const SCREENS = {
  search: { title: "Search", load: () => import("./search.js") },
  ask: { title: "Ask", load: () => import("./ask/ask.js") },
  documents: { title: "Documents", load: () => import("./documents/documents.js") },
  document: { title: "Document", under: "documents", load: () => import("./document/document.js") },
  compare: { title: "Comparison", under: "documents", load: () => import("./compare/compare.js") },
  graph: { title: "Graph", load: () => import("./graph/graph.js") },
  duties: { title: "Duties", load: () => import("./duties/duties.js") },
  rows: { title: "Rows", load: () => import("./rows.js") },
  monitor: { title: "Monitor", admin: true, load: () => import("./monitor/monitor.js") },
  "dead-letters": { title: "Dead letters", admin: true, load: () => import("./dead-letters.js") },
};
