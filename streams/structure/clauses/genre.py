"""What a text says that it is. A contract and a manual number their sections alike, so this tells them apart."""

import re
from functools import cached_property
from itertools import islice

from streams.structure.law_titles import chinese_name, western_name
from streams.structure.wording import INSTRUMENT_WORDS, OBLIGES, plain

SHORT_TEXT = 4000
_FRONT, _OPENING, _END = 3000, 40_000, 8000

_CAPITALISED = rf"(?=[A-Z])(?i:{INSTRUMENT_WORDS}|amendment|plan|policy|circular|guidance|directive|protocol|note)"
_IN_ANY_CASE = "act|agreement|contract|lease|deed|licen[cs]e|award|ordinance|regulations|by-?laws?|constitution"
_OWN_NAME = re.compile(
    r"(?=[TtBbAa本])(?:"  # Lets the search pass over other letters quickly.
    rf"\b(?:[Tt]h(?:is|ese)|THIS|THESE)\s+(?:(?:[A-Z]\w{{1,20}}\s+){{0,3}}{_CAPITALISED}|{_IN_ANY_CASE}|rules|terms)\b"
    r"|\b(?i:be it enacted|an act to|the parties (?:hereto )?agree)\b"
    r"|本(?:法(?![院官庭])|条例|办法|规定|细则|规则|合同|协议|條例|辦法))"
)
_OWN_PART = re.compile(r"\b(?:[Cc]lauses? \d|subsection \(\w|here(?:by|under|to)\b)")
_REPORT = re.compile(
    r"\b[Tt]his (?i:paper|study|thesis|report|manual|guide|tutorial|book|handbook|publication|essay)\b"
    r"|本(?:文(?!件)|手册|书)"
)
_PLAINLY_LEGAL = re.compile(
    r"(?i)\b(?:act|agreement|contract|lease|deed|terms|ordinance|regulations?|by-?laws?)\b|(?:法|条例|條例|合同|协议书?)$"
)
_ABOUT = re.compile(r"(?i)\b(?:guide|guidance|notes?|report|summary|review|comments?|introduction) (?:to|on|of)\b")
_AMENDING = re.compile("关于(?:修改|废止)")
"""Such a decision counts its items 一、二、 and has no clauses of its own."""
_DUTY = re.compile(rf"{OBLIGES.pattern}|\b(?:must|may not|will|agrees)\b|必须")
_CHARACTERS_A_DUTY = 1500
_JUDGMENT = re.compile(
    r"(?m)^[\s#*]{0,40}(?:(?:APPROVED |Approved )?(?:JUDGMENT|Judgment)|REASONS|Neutral [Cc]itation.*|NCN: .*"
    r"|.{0,60}\b(?:Appellant|Respondent|Claimant|Plaintiff|Defendant)s?[,.]?|.{0,20}(?:判决书|裁定书)|裁判要点)[\s*]{0,8}$"
)
_THIS_ACT = re.compile(r"\b(?:[Tt]his|An|AN) (?:Act|ACT)\b")
_THESE_REGULATIONS = re.compile(r"\b[Tt]hese Regulations\b")
_LIKE_AN_ACT = re.compile(
    r"\A(?:.*\n){0,4}.{3,100} (?:Act|ACT),? \d{4}\W{0,4}\n|\b(?:commits|guilty of) an offence|\bsubsection \(\d"
)
_STANDARD = re.compile(
    r"\b[Tt]his (?:[A-Z]\w+ )?[Ss]tandard\b|This specification|RFC ?2119|本(?:标准|规范|规程)|本文件(?:规定|适用)"
)
_SCHOLARLY = re.compile(r"et al\.|[Tt]his (?:paper|study|thesis)|本文(?!件)")
_ABSTRACT = re.compile(r"^[#*\s]{0,8}(?:abstract|key ?words|摘\s?要|关键词)(?:\W|$)", re.IGNORECASE | re.MULTILINE)


class Genre:
    """Reads only a long text's opening and end, and only when asked."""

    def __init__(self, text: str) -> None:
        self._text = text if len(text) < _OPENING + _END else f"{text[:_OPENING]}\n{text[-_END:]}"

    @cached_property
    def own_names(self) -> list[str]:
        """Each "this Agreement", "these Regulations" and 本办法."""
        return _OWN_NAME.findall(self._text)

    @cached_property
    def is_instrument(self) -> bool:
        """A law, a contract or a rulebook."""
        if self.is_judgment:
            return False
        # "This contract" is also how minutes and letters speak of one.
        signs = sum(0.5 if name.split()[-1].islower() else 1 for name in self.own_names)
        signs += self._title_sign + min(2, len(_OWN_PART.findall(self._text))) / 2
        needed = 1 if len(self._text) < SHORT_TEXT else 2.5
        return signs >= needed and signs > 2 * len(_REPORT.findall(self._text))

    @cached_property
    def _title_sign(self) -> float:
        """How plainly its title is that of an instrument. A Purchase Order and House Rules have such words too."""
        front = [plain(line) for line in self._text[:_FRONT].split("\n") if line.strip()][:4]
        name = western_name(front) or chinese_name(front)
        if not name or _ABOUT.search(name):
            return 0
        return 1 if _PLAINLY_LEGAL.search(name) else 0.5

    @cached_property
    def has_rules(self) -> bool:
        """Whether it names itself an instrument and lays down duties all through, so that it should have clauses."""
        is_named = len(self.own_names) > (0 if self._title_sign == 1 else 2)
        if not (is_named and self.is_instrument) or self.is_scholarly or _AMENDING.search(self._text, 0, _FRONT):
            return False
        return len(_DUTY.findall(self._text)) >= max(2, len(self._text) / _CHARACTERS_A_DUTY)

    @cached_property
    def is_judgment(self) -> bool:
        """A settlement names the parties to a case too, but its title says what it is."""
        return len([*islice(_JUDGMENT.finditer(self._text, 0, _FRONT), 2)]) == 2 and self._title_sign < 1

    @cached_property
    def is_an_act(self) -> bool:
        """Regulations and contracts speak of offences and of other acts too, but call themselves by another name."""
        if not self.own_names:
            return bool(_THIS_ACT.search(self._text) or _LIKE_AN_ACT.search(self._text))
        return 3 * len(_THIS_ACT.findall(self._text)) >= len(self.own_names) or "enacted" in self.own_names[0].lower()

    @cached_property
    def is_statute(self) -> bool:
        return self.is_an_act or _THESE_REGULATIONS.search(self._text) is not None

    @cached_property
    def is_standard(self) -> bool:
        return len([*islice(_STANDARD.finditer(self._text), 2)]) == 2 and not _SCHOLARLY.search(self._text, 0, 20_000)

    @cached_property
    def is_scholarly(self) -> bool:
        return bool(_ABSTRACT.search(self._text, 0, 10_000)) or self._text.count("et al.") > 2
