"""A collection owns its embedding model. While it moves to another, its documents are searched with either."""

from msgspec.structs import replace

from streams.catalog.entries import Collection, EmbeddingModel
from streams.catalog.table import ALL
from streams.errors import NotFound
from streams.names import scope_key
from streams.records import Scope
from streams.services import Services


def models_of(services: Services, collection: Collection) -> list[EmbeddingModel]:
    """The one for new runs first."""
    return [collection.embedding or services.embedding_model_named(collection.embedding_model), *collection.former]


async def model_for(services: Services, scope: Scope) -> EmbeddingModel:
    """The collection's, or the one that it would get with its first document."""
    collection = await services.catalog.collections.get(scope.user, scope.collection)
    return models_of(services, collection)[0] if collection else EmbeddingModel.of(services.settings.embeddings)


async def bind(services: Services, scope: Scope, model: EmbeddingModel) -> EmbeddingModel:
    """Makes sure that the collection exists and searches with this model too. Returns the one for new runs."""

    def change(old: Collection | None) -> Collection:
        own, *former = models_of(services, old) if old else [model]
        former += [model] * all(each.key != model.key for each in (own, *former))
        return Collection(scope.collection, own.key, own, tuple(former))

    collection = await services.catalog.collections.update(scope.user, scope.collection, change)
    assert collection
    return models_of(services, collection)[0]


async def move(services: Services, scope: Scope, model: EmbeddingModel) -> None:
    """From now on new runs use the model, and every other document is behind."""
    await services.embedder_of(model).check()
    await services.catalog.users.put(ALL, scope.user, scope.user)

    def change(old: Collection | None) -> Collection:
        known = models_of(services, old) if old else []
        # Format 1 kept a model's vectors under its bare name, whatever its prefixes.
        own = next((each for each in known if replace(each, key=model.key) == model), model)
        return Collection(scope.collection, own.key, own, tuple(each for each in known if each.key != own.key))

    await services.catalog.collections.update(scope.user, scope.collection, change)


async def _models_in_use(services: Services, scope: Scope) -> set[str]:
    entries = services.catalog.documents.scan(scope_key(scope))
    return {run.embedding_model async for _, entry in entries for run in entry.runs if run.state != "failed"}


async def finish_move(services: Services, scope: Scope) -> None:
    """Lets go of the former models that no document uses any more."""
    collections = services.catalog.collections
    if not (collection := await collections.get(scope.user, scope.collection)) or not collection.former:
        return
    used = await _models_in_use(services, scope)
    kept = replace(collection, former=tuple(each for each in collection.former if each.key in used))
    if await collections.swap(scope.user, scope.collection, collection, kept):
        # A request from before the move may have started its run meanwhile.
        used = await _models_in_use(services, scope)
        for model in (each for each in collection.former if each.key in used):
            await bind(services, scope, model)


async def remove(services: Services, scope: Scope) -> list[str]:
    """Returns the ids of the documents that are left to delete. One that comes in meanwhile makes it anew."""
    catalog = services.catalog
    doc_ids = [doc_id async for doc_id, entry in catalog.documents.scan(scope_key(scope)) if entry.wanted]
    if not doc_ids and not await catalog.collections.get(scope.user, scope.collection):
        raise NotFound(f"There is no collection {scope.collection!r}.")
    await catalog.collections.update(scope.user, scope.collection, lambda _: None)
    return doc_ids
