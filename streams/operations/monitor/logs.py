"""Logs of the long-running commands: one JSON object a line, or plain lines for a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime

from streams.names import printable
from streams.settings.server import Server

FIELDS = ("stage", "user", "collection", "doc_id", "run_id", "state", "method", "route", "status", "seconds")
"""What a log call may pass in `extra`."""


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: getattr(record, name) for name in FIELDS if hasattr(record, name)},
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, ensure_ascii=False, default=str)


class PlainLines(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return f"{self.formatTime(record, '%H:%M:%S')} {record.levelname.lower():<7} {printable(record.message)}"


def configure_logs(settings: Server) -> None:
    """Other libraries are heard from warnings up."""
    plain = settings.log_format == "text" or (settings.log_format == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(PlainLines() if plain else JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for package in ("pagetrail", "streams"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
