from streams.settings import Embeddings

DEFAULT_MODEL = Embeddings().model
SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"
"""It reads only Latin script. Collections of the first release have it."""
