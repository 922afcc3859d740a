"""Settings of embeddings and search."""

from typing import Literal

from pydantic import Field, HttpUrl, PositiveFloat, SecretStr

from streams.yamlfiles import Section

Pooling = Literal["mean", "cls", "last"]


class Embeddings(Section):
    model: str = Field(default="ibm-granite/granite-embedding-107m-multilingual", min_length=1)
    # Each of these four stands in for what the model's own files say.
    pooling: Pooling | None = None
    query_prefix: str | None = None
    passage_prefix: str | None = None
    scripts: list[str] | None = None

    base_url: HttpUrl | None = None
    api_key: SecretStr | None = None
    piece_bytes: int = Field(default=1000, ge=100)
    timeout_seconds: PositiveFloat = 60


class Search(Section):
    candidates: int = Field(default=100, ge=1, le=1000)
    min_similarity: float = Field(default=0.2, ge=0, le=0.5)
    meaning_share: float = Field(default=0.33, gt=0, lt=1)
    feedback: bool = True
    reranker: str | None = None
    rerank_depth: int = Field(default=20, ge=2, le=200)
