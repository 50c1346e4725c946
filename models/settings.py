"""The settings of the models. The environment sets each as MNEMORAY_<NAME>."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""The encoder that the bundled heads were trained on."""

Domain = Literal["general", "health", "finance", "work", "study"]


class ModelSettings(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    model_cache: Path = Field(default_factory=lambda: user_cache_path("mnemoray"))
    """Where prepared models are kept."""
    encoder_model: str = Field(DEFAULT_ENCODER, min_length=1)
    """A sentence-transformers model: its name on the hub, or a folder."""
    reranker_model: str = Field("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", min_length=1)
    """The cross-encoder behind `rerank`: its name on the hub, or a folder."""
    domain_encoders: dict[Domain, str] = Field(default_factory=dict)
    """An encoder of its own for a domain, used beside the main one."""
    segmenter: Literal["head", "cosine"] = "head"
    """What starts a topic unit: the trained head, or a cosine under 0.6 to the message before."""
    tagger: Literal["auto", "span", "generative", "endpoint"] = "auto"
    """`auto` is the endpoint if `tagger_url` is set, else the generative tagger on a GPU, else the span tagger."""
    tagger_model: str = "Qwen/Qwen2.5-7B-Instruct"
    """The language model of the generative tagger, or the model to ask the endpoint for."""
    tagger_adapter: Path | None = None
    """A LoRA adapter for the generative tagger."""
    tagger_url: str | None = None
    """The base URL of an OpenAI-compatible endpoint."""
    tagger_api_key: SecretStr | None = None
    """The key for that endpoint."""
    training_cpus: int = Field(1, ge=1)
    """The cores that a training job takes, unless it asks for another number."""
    training_gpus: float = Field(0, ge=0, le=1)
    """The share of a GPU that it takes."""
    training_nice: int = Field(10, ge=0, le=19)
    """How readily it yields its cores to serving, from 0 (not at all) to 19."""
