"""Duties in Chinese."""
