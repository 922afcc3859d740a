"""Pagetrail."""
