"""What the back ends on servers share when they cannot be used."""

from streams.errors import Misconfigured


def check_version(dependency: str, what: str, found: int, known: int) -> None:
    if found > known:
        reason = f"{what} has format version {found}, and this release reads up to {known}. Upgrade Pagetrail."
        raise Misconfigured(dependency, reason)
