"""The tool that shows a page."""

from typing import Annotated

from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from pagetrail.mcp.parameters import Collection, DocId, Reading, Tool
from pagetrail.mcp.results import citation as cited_as
from pagetrail.results import CitedProvision, Evidence

LONGEST_SIDE = 1500
"""Of a marked page, in pixels. Models scale a larger image down."""

PageNum = Annotated[int | None, Field(ge=1, description="One of a result's `page_nums`, not the printed number.")]
Offset = Annotated[int | None, Field(ge=0, description="Marks a result's words, in place of `pinpoint`.")]


def add_tools(tool: Tool, reading: Reading) -> None:
    @tool
    async def get_page_image(
        doc_id: DocId,
        page_num: PageNum = None,
        pinpoint: Annotated[str | None, Field(description="Marks this provision, such as Article 6(1)(f).")] = None,
        start_pos: Offset = None,
        end_pos: Offset = None,
        collection: Collection = None,
    ) -> list[str | Image]:
        """See an original page: plain, or with a provision or a result's words marked in yellow.

        Marked words need no `page_num`, unless they cross pages and a later one is wanted.
        """
        with reading(collection) as of:
            document = await of.document(doc_id)
            cited: CitedProvision | Evidence
            if pinpoint:
                provision, *_ = await of.cite(pinpoint, doc=doc_id)
                cited, place = provision, provision.pinpoint
            elif start_pos is not None and end_pos is not None:
                cited = (await of.locate_span(doc_id, start_pos, end_pos)).evidence
                place = cited.clause_id or ""
            elif page_num and start_pos is None and end_pos is None:
                plain, page = await document.page_image(page_num), cited_as(document.title, None, [page_num])
                return [page, Image(data=plain.data, format=plain.kind.removeprefix("image/"))]
            else:
                raise ToolError("Give `page_num`, `pinpoint`, or both `start_pos` and `end_pos`.")
            image = await of.marked_page(cited, page_num, LONGEST_SIDE)
            shown = f"This is page {page_num or cited.page_nums[0]}." if len(cited.page_nums) > 1 else None
            caption = (cited_as(document.title, place, cited.page_nums), shown, document.caution)
            return ["\n".join(filter(None, caption)), Image(data=image, format="png")]
