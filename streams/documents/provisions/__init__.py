"""A run's provisions and references as they are stored, and what readers ask of them."""
