"""What a document's warnings say of text that was left out or is in doubt. Each follows the place that it is about."""

STRUCK = "Struck-out text was left out."
HIDDEN = "Hidden text was left out."
COMMENTS = "Comments were left out."
UNKNOWN_SIGN = "A sign in a symbol font could not be read, and stands as \ufffd."

_MOST_PLACES = 5


def unread_attachment(name: str, reason: str) -> str:
    return f"The attachment “{name}” was not read. {reason}"


class Notices:
    """Gathers the places of each notice, so that a thousand struck words make one warning."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, notice: str, place: str = "") -> None:
        self._places.setdefault(notice, {})[place] = None

    def warnings(self) -> list[str]:
        return [_worded(notice, [*filter(None, places)]) for notice, places in self._places.items()]


def _worded(notice: str, places: list[str]) -> str:
    named = "; ".join(places[:_MOST_PLACES])
    if len(places) > _MOST_PLACES:
        named += f"; and {len(places) - _MOST_PLACES:,} more"
    return f"{named[0].upper()}{named[1:]}: {notice}" if named else notice
