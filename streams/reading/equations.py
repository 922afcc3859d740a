"""Equations on one line: Office's own markup, and the MathML of web pages and OpenDocument."""

from lxml.etree import _Element as Element

from streams.reading.notation import fraction, grouped, lowered, raised

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _joined(terms: list[tuple[str, str]]) -> str:
    """From (kind, text). A fraction keeps apart from its neighbours: 1 1/2, and 2/3 x."""
    text, previous = "", ""
    for kind, term in terms:
        is_apart = {kind, previous} & {"f", "mfrac"} and text[-1:].isalnum() and term[:1].isalnum()
        text += " " * bool(is_apart) + term
        previous = kind if term else previous
    return text


def _scripted(base: str, index: str, exponent: str) -> str:
    return (grouped(base) if "/" in base else base) + lowered(index) + raised(exponent)


def _root(degree: str, term: str) -> str:
    return f"{raised(degree)}√{grouped(term)}"


def office(element: Element) -> str:
    def part(name: str) -> str:
        return "".join(map(office, element.iterchildren(M + name)))

    def setting(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{M}{name}")
        return default if found is None else found.get(f"{M}val", "")

    match _name(element):
        case "t":
            return element.text or ""
        case "del" | "moveFrom" | "phant":
            return ""
        case "f" if setting("type", "bar") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            return fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripted("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return _scripted(part("e"), part("lim"), "")
        case "limUpp":
            return _scripted(part("e"), "", part("lim"))
        case "rad":
            return _root(part("deg"), part("e"))
        case "nary":
            return f"{_scripted(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return part("e") + "\u0305"
        case "d":
            terms = setting("sepChr", "|").join(map(office, element.iterchildren(f"{M}e")))
            return setting("begChr", "(") + terms + setting("endChr", ")")
        case "m" | "eqArr" | "mr" | "oMathPara" as name:
            return (", " if name == "mr" else "; ").join(filter(None, map(office, element)))
    return _joined([(_name(child), office(child)) for child in element])


def mathml(element: Element) -> str:
    name, terms = _name(element), [mathml(child) for child in element]
    first, second, third, *_ = *terms, "", "", ""
    match name:
        case "annotation" | "annotation-xml" | "mphantom":
            return ""
        case "mfrac":
            return fraction(first, second)
        case "msup" | "mover":
            return _scripted(first, "", second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripted(first, second, third)
        case "msqrt":
            return _root("", "".join(terms))
        case "mroot":
            return _root(second, first)
        case "mfenced":
            return element.get("open", "(") + ", ".join(terms) + element.get("close", ")")
        case "mtable" | "mtr":
            return (", " if name == "mtr" else "; ").join(terms)
    return (element.text or "").strip() + _joined([*zip(map(_name, element), terms, strict=True)])
