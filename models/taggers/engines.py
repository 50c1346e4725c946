"""Chooses, prepares and loads the tagger that the settings name."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from mnemoray.wire.inference import Reading, Utterance
from models.device import has_gpu
from models.settings import ModelSettings
from models.taggers.span.tagger import load_span, prepare_span
from models.taggers.span.weights import BUNDLED, SpanConfig, base_folder
from models.transformer import ModelError


class Engine(Protocol):
    name: str
    """The model and its version, as each reading gives it."""

    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        """`slots` maps each slot that may be proposed to its description. One engine serves all tenants alike."""


def engine_for(settings: ModelSettings) -> str:
    if settings.tagger == "endpoint" and not settings.tagger_url:
        raise ModelError("The endpoint tagger needs MNEMORAY_TAGGER_URL, such as http://127.0.0.1:11434/v1.")
    if settings.tagger != "auto":
        return settings.tagger
    return "endpoint" if settings.tagger_url else "generative" if has_gpu() else "span"


def prepare(settings: ModelSettings, weights: Path | None = None) -> None:
    """Downloads and exports what `load_tagger` needs, after which that works offline."""
    engine = engine_for(settings)
    try:
        if engine == "generative":
            from models.taggers.generative import prepare_generative

            prepare_generative(settings.model_cache, settings.tagger_model)
        elif engine == "span" and has_gpu():
            base_folder(SpanConfig.read(weights or BUNDLED))
        elif engine == "span":
            prepare_span(settings.model_cache, weights or BUNDLED)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"Cannot prepare the {engine} tagger; MNEMORAY_TAGGER picks another. {cause}") from error


def load_tagger(settings: ModelSettings, weights: Path | None = None) -> Engine:
    """`weights` is a fine-tuned span tagger's folder or a LoRA adapter's, whichever the engine takes."""
    prepare(settings, weights)
    engine = engine_for(settings)
    if engine == "generative":
        from models.taggers.generative import load_generative

        return load_generative(
            settings.tagger_model, weights or settings.tagger_adapter, "cuda" if has_gpu() else "cpu"
        )
    if engine == "endpoint":
        from models.taggers.endpoint import EndpointTagger

        return EndpointTagger(str(settings.tagger_url), settings.tagger_model, settings.tagger_api_key)
    return load_span(settings.model_cache, weights or BUNDLED, "cuda" if has_gpu() else None)
