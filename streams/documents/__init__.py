"""A document in its collection: requests, runs, what they store, what readers see of it, and the sweep."""
