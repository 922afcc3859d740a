"""The tool that shows words on their page."""

from typing import Annotated

from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from pagetrail.mcp.parameters import Collection, DocId, Reading, Tool
from pagetrail.mcp.results import citation as cited_as
from pagetrail.results import CitedProvision, Evidence

LONGEST_SIDE = 1500
"""In pixels. Models scale a larger image down."""

Offset = Annotated[int | None, Field(ge=0, description="From a result, in place of `pinpoint`.")]


def add_tools(tool: Tool, reading: Reading) -> None:
    @tool
    async def get_marked_page(
        doc_id: DocId,
        pinpoint: Annotated[str | None, Field(description="Such as Article 6(1)(f) or 第39条第2项.")] = None,
        start_pos: Offset = None,
        end_pos: Offset = None,
        page_num: Annotated[int | None, Field(ge=1, description="Where the words cross pages: which.")] = None,
        collection: Collection = None,
    ) -> list[str | Image]:
        """See a provision, or the words of a result, marked in yellow on the original page."""
        with reading(collection) as of:
            cited: CitedProvision | Evidence
            if pinpoint:
                provision, *_ = await of.cite(pinpoint, doc=doc_id)
                cited, place = provision, provision.pinpoint
            elif start_pos is not None and end_pos is not None:
                cited = (await of.locate_span(doc_id, start_pos, end_pos)).evidence
                place = cited.clause_id or ""
            else:
                raise ToolError("Give `pinpoint`, or `start_pos` and `end_pos`.")
            image, document = await of.marked_page(cited, page_num, LONGEST_SIDE), await of.document(doc_id)
            shown = f"This is page {page_num or cited.page_nums[0]}." if len(cited.page_nums) > 1 else None
            caption = (cited_as(document.title, place, cited.page_nums), shown, document.caution)
            return ["\n".join(filter(None, caption)), Image(data=image, format="png")]
