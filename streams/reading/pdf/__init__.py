"""From a PDF to each page's image, and to the text that a reader sees on it."""

from streams.reading.pdf.document import Pdf, inspect

__all__ = ["Pdf", "inspect"]
