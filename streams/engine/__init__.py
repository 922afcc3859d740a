"""Runs the topology: one message through one stage, on either of two runners."""
