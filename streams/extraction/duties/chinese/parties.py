"""Who a Chinese clause begins with. There are no spaces, so a party is known by how its name ends."""

import re

from streams.extraction.patterns.prose import Span
from streams.text.lazy import lazy
from streams.text.scripts import HAN

_INSTITUTION = (
    "部门|部門|机构|機構|机关|機關|政府|法院|检察院|委员会|国务院|管理局|[总分]局|[政安通育生务]部(?![分门])|办公室"
    "|办事处"
)
_ENDING = (
    rf"(?:{_INSTITUTION}|单位|單位|组织|企业|公司|银行|工会|协会|[事东表]会|大会|学校|医院|中心"
    rf"|国家(?![机安标规秘利有网工])|团体"
    r"|平台|公民|职工|股东|董事|监事|经理|员工|用户|客户|业主|雇主|父母|子女|夫妻|配偶|律师|医师|教师|学生|人员|法人"
    r"|代表"
    r"|(?<![或再])者|(?<![他本])人(?![民格身数类工才力口事])|[甲乙丙双各一对买卖托包租让男女]方(?![式面案法])"
    r"|(?<![动])员(?!会)"
    r"|(?<=[应销造发理包营])商)"
)
_NO_NAME = (
    "[的是将把了对向给由在从因未不无没与和及或应须可]|认为|发现|要求|知道|违反|依[照法]|根据|按照|造成|致使|导致|设立"
    "|订立|确定|约定"
    "|解除|终止|提供(?![者人方商])|处理(?![者人])|收集|使用(?![者人单])|侵[害犯]|损害(?!人)|利用|属于|涉及|需要|通知"
    "|告知|进行|实施"
    "|听取|征[求得]|[取获]得|[接收]到|[提报]请|给予|制定|采取|认定|推定|裁减|招用|聘用|雇用|发生|具有|超过"
)
_OPENS_NO_NAME = (
    r"[除这那如若为以就并但且]|经(?![营纪销办])|有(?![关限])|自(?![然治])|其(?!他)"
    r"|被(?![派代监保继侵害告申执调许征担检])"
)
_MODIFIER = (
    rf"(?:(?!{_NO_NAME})[{HAN}、]|(?<=以)[上下]|不动产|未成年|无民事|债务|(?<=供)应|(?<=许)可|(?<=相)对|(?<=参)与)"
)
_OWNED = "信息|数据|方案|名单|数量|资格|工资|权益|集中|财产|名称|合同|债务|利益"
_ONE = rf"(?!{_OPENS_NO_NAME})(?:对方|本人|{_MODIFIER}{{0,22}}?{_ENDING}(?!{_OWNED}))"
_ROLE = (
    "当事人|任何一方|[一双各]方|(?:主要)?负责人|代表|工作人员|管理人员|成员|经营者|运营者|提供者|单位|组织|职工"
    "|方面代表|员"
)
_WHOLE = (
    rf"{_ONE}(?:{_ROLE}|{_MODIFIER}{{0,16}}?(?:{_INSTITUTION})|的(?:{_ROLE}|法定代[表理]人|监护人|近亲属|股东|董事)"
    rf"|(?:负责|履行|承担)[{HAN}、]{{2,20}}?的(?:{_INSTITUTION})){{0,4}}"
)
_AND = "以及|或者|及其|或者?其|[、和与及或]"
_PARTY = lazy(rf"{_WHOLE}(?:[(（][^()（）]*[)）])?(?:(?:{_AND})其?{_WHOLE}){{0,6}}")
_DESCRIBED = lazy(rf"(?![对向在除自经])(?:(?![员者人]到)[^，,]){{2,60}}的(?:{_PARTY.pattern})")
_DESCRIBED_FIRST = lazy(rf"[^，,的]{{2,30}}的(?:{_PARTY.pattern})")
_JOINING = re.compile(_AND)


def leading(text: str, start: int, end: int) -> Span | None:
    """The party, or parties, that the words begin with."""
    return match.span() if (match := _PARTY.match(text, start, min(end, start + 120))) else None


def is_party(text: str, start: int, end: int) -> bool:
    """Whether the words are a party and no more, such as 从事档案工作的人员."""
    if end - start > 120:
        return False
    return leading(text, start, end) == (start, end) or _DESCRIBED.fullmatch(text, start, end) is not None


def described(text: str, start: int, end: int) -> Span | None:
    """As `leading`, but also 持有许可证的经营者."""
    return leading(text, start, end) or ((match := _DESCRIBED_FIRST.match(text, start, end)) and match.span())


def each_of(party: str) -> list[str]:
    """Both of 用人单位与劳动者."""
    names = _JOINING.split(party)
    return names if "的" not in party and all(_PARTY.fullmatch(name) for name in names) else [party]
