"""Downloads and exports the models. It is quick when it has been done before."""

from collections.abc import Callable

from cluster.settings import Settings
from memory.errors import SetupError
from models import encoder
from models.taggers import engines
from models.transformer import ModelError


def prepare_models(settings: Settings, say: Callable[[str], None]) -> None:
    say(f"Preparing the models in {settings.model_cache} (the first time, this downloads them)")
    try:
        encoder.prepare(settings)
        engines.prepare(settings)
    except ModelError as error:
        raise SetupError(str(error)) from None
