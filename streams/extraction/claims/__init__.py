"""Whether a true quote bears what a model claims under it. Each check gives the reason why not, or None."""
