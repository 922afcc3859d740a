"""`pagetrail serve`: the HTTP API, and the UI in `static/` that is built on it alone."""
