"""What a name stands for in the document that uses it. Rules and every mode of a model go through here."""

import re

from streams.extraction import terms
from streams.extraction.glossary import Glossary
from streams.extraction.spelling import name_key, tidy, without_article
from streams.records import Passage, Term
from streams.structure.citations.addresses import Address
from streams.structure.citations.typed import alone
from streams.structure.clause_ids import CHINESE_DIVISION
from streams.structure.provisions.tree import Provision
from streams.text.numerals import CHINESE

_THIS_DOCUMENT = re.compile(
    r"本(?:法|法典|条例|办法|规定|细则|规则|合同|协议|标准|文件)"
    r"|(?i:this (?:regulation|directive|act|law|agreement|contract|policy|standard|document|code))"
)
_THIS_CLAUSE = re.compile(r"本条|(?i:this (?:article|section|clause))")
_DIVISION = re.compile(
    rf"(?:本法)?{CHINESE_DIVISION}|附[件录表] ?[{CHINESE}\dA-Z]{{1,3}}"
    r"|(?i:chapter|annex|part|subpart|title|schedule|appendix|exhibit|recital|table|figure) \(?"
    r"(?:[\d.]{1,6}|[IVXL]{1,6}|[A-Z])\)?"
)
_SUBDIVISION = re.compile(
    rf"前款|本款|第[{CHINESE}\d]{{1,3}}[款项]|(?i:paragraph|point|subsection) (?:\d{{1,3}}|(?:\(\w{{1,4}}\))+)"
)
_ONLY_A_KIND = re.compile(r"Act|Regulations?|Directive|Treaty|Charter|Convention|Code|Agreement|Law|Statute|Decision")


def _named(name: str, glossary: Glossary) -> Term:
    name = without_article(
        name.removeprefix("《").removesuffix("》") if name.count("《") == 1 and name[0] == "《" else name
    )
    return terms.entity(glossary.long_form(glossary.term(name) or name))


def law(name: str, passage: Passage, glossary: Glossary) -> Term | None:
    """The document itself if the name is its title. None for "the Act", unless the document says which."""
    found = _named(name, glossary)
    if found.value == terms.entity(passage.title).value:
        return terms.document(passage.doc_id, passage.title)
    return None if _ONLY_A_KIND.fullmatch(found.label or "") else found


def provision(doc_id: str, root: Provision) -> Term:
    """The node of a clause, recital, annex or heading."""
    if root.clause_id:
        return terms.clause(doc_id, root.clause_id)
    return terms.urn("clause", doc_id, name_key(root.pinpoint), label=root.pinpoint)


def cited(name: str | None, address: Address, passage: Passage, glossary: Glossary) -> Term | None:
    """The clause, in this document or in the law that is named. None if that law cannot be told."""
    owner = law(name, passage, glossary) if name else None
    if name and not (owner and terms.kind_of(owner) == "document"):
        return owner and terms.cited_clause(name, address.head)
    held = glossary.citations.held(address)
    return provision(passage.doc_id, held) if held else terms.clause(passage.doc_id, address.head)


def _clause(name: str, passage: Passage, glossary: Glossary) -> Term | None:
    """For a name that is one citation and nothing else."""
    if not (found := alone(name)):
        return None
    law_name, address = found
    held = glossary.citations.held(address)
    if law_name is None and not (held and held.clause_id == passage.clause_id):
        # A model may write "Article 5" where the text says whose Article 5 it is.
        in_text = {e.law for e in glossary.citations.within(passage) if e.address and e.address.head == address.head}
        law_name = in_text.pop() if len(in_text) == 1 else None
    if not (address.word or held or law_name):  # Any number, such as 2.5.
        return None
    return cited(law_name, address, passage, glossary) or terms.clause(passage.doc_id, name)


def here(passage: Passage) -> Term:
    """The passage's clause or, outside any, its document."""
    if passage.clause_id:
        return terms.clause(passage.doc_id, passage.clause_id)
    return terms.document(passage.doc_id, passage.title)


def entity(name: str, passage: Passage, glossary: Glossary) -> Term:
    """A short form gives its long form. "Article 5", "Annex I" and 本法 belong to their document."""
    name = tidy(name)
    if _THIS_DOCUMENT.fullmatch(name):
        return terms.document(passage.doc_id, passage.title)
    if _THIS_CLAUSE.fullmatch(name):
        return here(passage)
    if _DIVISION.fullmatch(name):
        return terms.urn("clause", passage.doc_id, name_key(name.removeprefix("本法")), label=name)
    if _SUBDIVISION.fullmatch(name):
        return terms.urn("clause", passage.doc_id, passage.clause_id or passage.chunk_id, name_key(name), label=name)
    return _clause(name, passage, glossary) or _named(name, glossary)
