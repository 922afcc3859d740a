"""What each stage of this process has been doing."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Meter:
    handled: int = 0
    errors: int = 0
    seconds: float = 0.0
    """Spent on the handled messages, in all."""
    in_flight: int = 0
    moved_at: float = 0.0
    """When it last finished a message, or took one while idle; as `time.time`."""
    waiting: Counter[str] = field(default_factory=Counter)
    """How many messages wait for each unreachable dependency."""
