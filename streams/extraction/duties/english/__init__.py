"""Duties in English."""
