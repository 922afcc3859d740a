"""Showing a result on its page: as a link to the web app, or as an image."""

import asyncio
from typing import TYPE_CHECKING, TypeAlias

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.scopes import OfCollection
from streams.documents import links
from streams.errors import NotFound
from streams.records import Evidence, Passage, Scope
from streams.search.hit import Hit

if TYPE_CHECKING:
    from streams.documents.provisions.citing import CitedProvision

Cited: TypeAlias = "Passage | Evidence | CitedProvision"


class AsyncMarking(OfCollection):
    def link(self, cited: Cited, url: str | None = None) -> str:
        """Opens a hit, a provision or evidence, marked, in the web app at `url`: by default where `serve` listens."""
        scope = Scope(self.user, cited.collection) if isinstance(cited, Hit) else self._scope
        quote = cited.quote if isinstance(cited, Evidence) else cited.content
        address = links.app_address(self._services.settings.server, url)
        return links.to_words(address, scope, cited.doc_id, cited.start_pos, quote)

    async def marked_page(self, cited: Cited, page_num: int | None = None, longest_side: int | None = None) -> bytes:
        """A PNG of one of its pages, by default the first, with its words marked. Raises NotFound."""
        from streams.documents.content import page_image
        from streams.documents.marking import marked

        view = self._pipeline.view(Scope(self.user, cited.collection) if isinstance(cited, Hit) else self._scope)
        if (await view.live(cited.doc_id)).id != cited.run_id:
            raise NotFound(f"{cited.doc_id} was processed again since this was cited, so its words may have moved.")
        if not (pages := sorted({box.page_num for box in cited.boxes})):
            raise NotFound(f"These words of {cited.doc_id} stand on no page image.")
        if (page_num := page_num or pages[0]) not in pages:
            raise NotFound(f"These words are not on page {page_num}, but on {', '.join(map(str, pages))}.")
        image, boxes = await page_image(view, cited.doc_id, page_num), cited.boxes
        return await asyncio.to_thread(marked, image.data, [e for e in boxes if e.page_num == page_num], longest_side)


class Marking(Blocking):
    marked_page = blocking(AsyncMarking.marked_page)

    def link(self, cited: Cited, url: str | None = None) -> str:
        """Opens a hit, a provision or evidence, marked, in the web app at `url`: by default where `serve` listens."""
        return self._async.link(cited, url)
