"""A list of results, with what a reader should know of it."""

from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing
from typing import TypeVar

from streams import notices
from streams.documents.view import View

T = TypeVar("T")


def tell(*views: View) -> list[str]:
    """Passes the warnings of a read on to its caller, and returns them."""
    warnings = [*dict.fromkeys(warning for view in views for warning in view.warnings)]
    for warning in warnings:
        notices.warning(warning)
    return warnings


class Listing(list[T]):
    warnings: list[str]
    """They are logged too."""
    next: str | None
    """Where `limit` cut the list short, pass this as `after` to go on."""

    def __init__(self, items: Iterable[T], views: Sequence[View] = (), next: str | None = None) -> None:
        super().__init__(items)
        self.warnings = tell(*views)
        self.next = next


async def first(
    items: AsyncGenerator[T, None], limit: int | None, place: Callable[[T], str], views: Sequence[View] = ()
) -> Listing[T]:
    """`place` gives the `after` that leads past an item."""
    found: list[T] = []
    async with aclosing(items):
        async for item in items:
            if found and len(found) == limit:
                return Listing(found, views, place(found[-1]))
            found.append(item)
    return Listing(found, views)


def cut(items: Sequence[T], after: int, limit: int) -> tuple[list[T], int | None]:
    """One page of a list, and the `after` of the next."""
    return [*items[after : after + limit]], after + limit if after + limit < len(items) else None
