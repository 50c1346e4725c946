"""A trained span tagger on disk: `tagger.json` beside `weights.safetensors`."""

import hashlib
from pathlib import Path
from typing import get_args

from huggingface_hub import snapshot_download, try_to_load_from_cache
from pydantic import BaseModel, ConfigDict

from mnemoray.wire.inference import Action, Kind
from models.settings import DEFAULT_ENCODER

BUNDLED = Path(__file__).parents[2] / "bundled" / "tagger"
CONFIG_FILE, WEIGHTS_FILE = "tagger.json", "weights.safetensors"
_BASE_FILES = ["config.json", "tokenizer.json", "model.safetensors"]

KINDS: tuple[Kind, ...] = get_args(Kind)
ACTIONS: tuple[Action, ...] = get_args(Action)
OUTSIDE, BEGIN, INSIDE = range(3)
DETAILS = ("who", "when", "occasion")
"""Labels of spans that describe a value and are not one."""


class SpanConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    base: str = DEFAULT_ENCODER
    rank: int = 48
    labels: tuple[str, ...]
    calibration: tuple[float, ...] = (0.25, 0.25, 0.25, 0.25, 0.0, 0.0, 0.0)
    """A logistic model of whether an operation is right: a weight for each of its signals, then the bias."""

    @classmethod
    def read(cls, folder: Path) -> "SpanConfig":
        return cls.model_validate_json((folder / CONFIG_FILE).read_bytes())

    def write(self, folder: Path) -> None:
        (folder / CONFIG_FILE).write_text(self.model_dump_json(indent=2) + "\n", "utf-8")


def fingerprint(folder: Path) -> str:
    return hashlib.sha256((folder / WEIGHTS_FILE).read_bytes()).hexdigest()[:12]


def base_folder(config: SpanConfig) -> Path:
    if Path(config.base).is_dir():
        return Path(config.base)
    # Once the files are there, nothing may need the network.
    if not isinstance(weights := try_to_load_from_cache(config.base, _BASE_FILES[-1]), str) or not all(
        Path(weights).with_name(name).exists() for name in _BASE_FILES
    ):
        return Path(snapshot_download(config.base, allow_patterns=_BASE_FILES))
    return Path(weights).parent
