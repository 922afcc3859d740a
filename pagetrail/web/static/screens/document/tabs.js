// The tabs beside a document. Each gets {status, params}, and all that `usePlace` gives, such as `clause`.

import { Facts } from "./facts.js";
import { Outline } from "./outline.js";
import { References } from "./references.js";
import { Rows } from "./rows.js";
import { Versions } from "./versions.js";

export const TABS = {
  outline: { title: "Outline", Panel: Outline },
  references: { title: "References", Panel: References },
  versions: { title: "Versions", Panel: Versions },
  facts: { title: "Facts", Panel: Facts },
  rows: { title: "Rows", Panel: Rows },
};
