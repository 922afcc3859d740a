"""Answers a question from passages and facts, with checked citations."""
