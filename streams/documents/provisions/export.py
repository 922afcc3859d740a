"""A stored document as Akoma Ntoso, with its references as links."""

import asyncio

from streams.documents.provisions.references import Resolver
from streams.documents.view import View
from streams.errors import UsageError
from streams.structure.akoma_ntoso import Identity, Link, akoma_ntoso, href


async def as_akoma_ntoso(view: View) -> str:
    """A link to a stored law names its document's id. One to any other law names that law as the text does."""
    doc_ids = view.selection.doc_ids or frozenset()
    if len(doc_ids) != 1:
        raise UsageError("Akoma Ntoso holds one law. Name exactly one document.")
    [doc_id], resolver = doc_ids, Resolver(view)
    structure, links = await resolver.sources.structure(doc_id), []
    for each in await structure.references():
        target = await resolver.target(doc_id, each)
        provision_id = target.provision.provision_id if target and target.provision else None
        if target and target.doc_id == doc_id:
            if provision_id:  # A broken reference has nowhere to lead.
                links.append(Link(each.start_pos, each.end_pos, href(None, provision_id)))
        else:
            link = Link(each.start_pos, each.end_pos, href(target.doc_id if target else each.law, provision_id))
            links += [link] if link not in links[-1:] else []
    identity = Identity(doc_id, await view.title(doc_id), (await view.held(doc_id)).details.effective)
    text = await structure.text()
    return await asyncio.to_thread(akoma_ntoso, identity, text, structure.provisions, structure.divisions, links)
