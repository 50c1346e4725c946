"""Tenants' LoRA adapters on one language model. peft overwrites without a lock, so each has a name of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from peft import LoraConfig, PeftModel, set_peft_model_state_dict
from safetensors.torch import load
from torch import Tensor

from mnemoray.wire.inference import Reading, Utterance
from models.taggers.generative import GenerativeTagger

ATTACHED = 8
"""How many adapters stay on the device."""


class Adapters:
    def __init__(self, base: GenerativeTagger) -> None:
        self._base = base
        self._peft: Any = None
        self._attached: list[str] = []

    def open(self, folder: Path) -> "Adapter":
        """Leaves the model alone, so it may run beside a batch."""
        tensors = load((folder / "adapter_model.safetensors").read_bytes())
        return Adapter(f"v{uuid4().hex}", self, LoraConfig.from_pretrained(str(folder)), tensors)

    def tag(self, adapter: "Adapter", utterances: Sequence[Utterance], slots: Mapping[str, str]) -> list[Reading]:
        """Between calls every adapter is off, so that the base serves other tenants as before."""
        try:
            self._attach(adapter)
            self._peft.base_model.enable_adapter_layers()
            return self._base.tag(utterances, "", slots)
        finally:
            if self._peft:
                self._peft.base_model.disable_adapter_layers()

    def _attach(self, adapter: "Adapter") -> None:
        if adapter.name not in self._attached:
            if self._peft is None:
                self._peft = PeftModel(self._base.model, adapter.config, adapter.name)
            elif adapter.name not in self._peft.peft_config:
                self._peft.add_adapter(adapter.name, adapter.config)
            set_peft_model_state_dict(self._peft.eval(), dict(adapter.tensors), adapter.name)
        self._attached = [*(name for name in self._attached if name != adapter.name), adapter.name]
        self._peft.set_adapter(adapter.name)
        if len(self._attached) > ATTACHED:
            self._peft.delete_adapter(self._attached.pop(0))


@dataclass(eq=False)
class Adapter:
    name: str
    adapters: Adapters
    config: Any
    tensors: dict[str, Tensor]

    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        return self.adapters.tag(self, utterances, slots)
