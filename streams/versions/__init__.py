"""Works and their versions: what changed, a provision's history, what that touches, and suggestions."""
