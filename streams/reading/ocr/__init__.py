"""Reads text from pixels. Importing it loads the OCR libraries."""

from streams.reading.ocr.page import read

__all__ = ["read"]
