// Markdown as formatted text. The parser gives each piece's place in the file, so marks land on their exact words.
// HTML in it stays text, and its links and images are named but never followed or fetched.

import { h, useMemo } from "../core/ui.js";
import { parser, Strikethrough, Table } from "../vendor/markdown.js";
import { drawn, within } from "./ranges.js";

const markdown = parser.configure([Table, Strikethrough]);
const FRONT_MATTER = /^---\n[\w-]+:.*\n(?:.*\n){0,200}?---$/my;

const TAGS = {
  Paragraph: "p",
  Blockquote: "blockquote",
  BulletList: "ul",
  OrderedList: "ol",
  ListItem: "li",
  FencedCode: "pre",
  CodeBlock: "pre",
  HTMLBlock: "pre",
  Emphasis: "em",
  StrongEmphasis: "strong",
  Strikethrough: "s",
  InlineCode: "code",
  HorizontalRule: "hr",
};
const HOLDS_ONLY_BLOCKS = new Set(["Blockquote", "BulletList", "OrderedList", "ListItem", "FencedCode", "CodeBlock"]);
const MARKUP = /^(?!ListMark)\w+Mark$|^(CodeInfo|LinkTitle|LinkLabel|LinkReference|Comment|CommentBlock)$/;
const ENTITIES = { "&nbsp;": "\u00a0", "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&sect;": "§" };

function childrenOf(node) {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** An empty cell has no node, so cells are told by the bars between them. */
function row(node, tag, draw) {
  const parts = childrenOf(node);
  const cell = (part, at) => {
    if (part.name === "TableCell") return h(tag, null, draw(part));
    return parts[at - 1]?.name === "TableDelimiter" && h("td");
  };
  return h("tr", null, parts.map(cell));
}

function drawer(text, layers) {
  const words = (from, to) => drawn(text, from, to, layers);

  function inside(node) {
    if (HOLDS_ONLY_BLOCKS.has(node.name)) return childrenOf(node).map(draw);
    let at = node.from;
    const parts = childrenOf(node).flatMap((child) => [words(at, child.from), draw(child, (at = child.to))]);
    return [...parts, words(at, node.to)];
  }

  function draw(node) {
    const { name, from, to } = node;
    const heading = name.match(/Heading(\d)$/);
    if (heading) return h(`h${Math.min(6, Number(heading[1]) + 1)}`, null, inside(node));
    if (MARKUP.test(name)) return null;
    switch (name) {
      case "ListMark": // A law's own numbers are kept, where a browser would count for itself.
        return h("span", { class: "marker" }, node.parent.parent.name === "BulletList" ? "•" : words(from, to));
      case "Escape":
        return words(from + 1, to);
      case "Entity":
        return ENTITIES[text.slice(from, to)] ?? words(from, to);
      case "HardBreak":
        return "\n";
      case "Link":
      case "Image": {
        const target = node.getChild("URL"); // Without one, these are plain brackets, as in [Reserved].
        return target ? h("u", { title: text.slice(target.from, target.to) }, inside(node)) : words(from, to);
      }
      case "URL":
        return node.parent.name === "Autolink" && words(from, to);
      case "Table": {
        const head = h("thead", null, row(node.getChild("TableHeader"), "th", draw));
        const rows = node.getChildren("TableRow").map((each) => row(each, "td", draw));
        return h("div", { class: "table", tabindex: 0 }, h("table", null, head, h("tbody", null, rows)));
      }
      case "HorizontalRule":
        return h("hr");
      default:
        return TAGS[name] ? h(TAGS[name], null, inside(node)) : inside(node);
    }
  }
  return draw;
}

/** Drawn again only when what is marked in it changes, so that a long law stays quick. */
function Block({ text, node, layers }) {
  const own = layers.map((ranges) => within(ranges, node.from, node.to));
  return useMemo(() => drawer(text, own)(node), [node, JSON.stringify(own)]);
}

export function Markdown({ text, layers }) {
  const [front, blocks] = useMemo(() => {
    FRONT_MATTER.lastIndex = 0;
    const length = FRONT_MATTER.exec(text)?.[0].length ?? 0;
    const body = "\n".repeat(length) + text.slice(length).replaceAll("\u00a0", " ");
    return [length, childrenOf(markdown.parse(body).topNode)];
  }, [text]);
  return [
    front > 0 && h("pre", null, drawn(text, 4, front - 4, layers)),
    blocks.map((node) => h(Block, { text, node, layers })),
  ];
}
