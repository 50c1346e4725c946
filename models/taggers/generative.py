"""The generative tagger: an instruction-tuned language model, with or without a LoRA adapter."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from mnemoray.wire.inference import Reading, Utterance
from models.cache import built_once, entry_for
from models.taggers.grammar import Decoding, Vocabulary
from models.taggers.packing import Packed
from models.taggers.prompt import Answer, Scored, chat_for, read_with
from models.taggers.windows import Window

_BATCH = 16


class GenerativeTagger:
    def __init__(self, model: Any, tokenizer: Any, name: str) -> None:
        self.name = name
        self.model = model.eval()
        self._tokenizer = tokenizer
        self._vocabulary = Vocabulary(tokenizer.backend_tokenizer)

    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        def answer(windows: list[Window]) -> list[Scored]:
            batches = (windows[start : start + _BATCH] for start in range(0, len(windows), _BATCH))
            return [scored for batch in batches for scored in self._decode(batch, slots)]

        return read_with(answer, utterances, slots, self.name)

    def prompt_ids(self, text: str, previous: str | None, slots: Mapping[str, str]) -> list[int]:
        chat = chat_for(text, previous, slots)
        return self._tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=False)

    def answer_ids(self, answer: Answer) -> list[int]:
        return self._tokenizer.encode(answer.as_json(), add_special_tokens=False)

    @torch.inference_mode()
    def _decode(self, windows: Sequence[Window], slots: Mapping[str, str]) -> list[Scored]:
        """Greedy decoding in step. A finished row leaves the batch."""
        decodings = [Decoding(self._vocabulary, window, slots) for window in windows]
        packed = Packed(self.model, [self.prompt_ids(w.text, w.previous, slots) for w in windows], DynamicCache())
        written: dict[int, list[int]] = {row: [] for row in range(len(windows))}
        while written:
            logits = zip(written, packed.read(written).float().cpu(), strict=True)
            written = {row: _write(decodings[row], scores) for row, scores in logits}
            written = {row: tokens for row, tokens in written.items() if decodings[row].result is None}
        return [decoding.result for decoding in decodings if decoding.result]


def model_folder(model: str, *, offline: bool) -> Path:
    if Path(model).is_dir():
        return Path(model)
    files = ["config.json", "model*.safetensors*", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
    return Path(snapshot_download(model, allow_patterns=files, local_files_only=offline))


def prepare_generative(cache: Path, model: str) -> None:
    """The hub's cache cannot tell a whole download from a broken one, so an entry in ours marks it."""
    built_once(entry_for(cache, "tagger", model), lambda mark: mark.write_text(model_folder(model, offline=False).name))


def load_generative(model: str, adapter: Path | None, device: str) -> GenerativeTagger:
    folder, name = model_folder(model, offline=True), Path(model).name
    dtype = torch.float32 if device == "cpu" else torch.bfloat16
    network: Any = AutoModelForCausalLM.from_pretrained(
        folder, dtype=dtype, device_map=device, attn_implementation="sdpa"
    )
    if adapter:
        name += "+" + hashlib.sha256((adapter / "adapter_model.safetensors").read_bytes()).hexdigest()[:12]
        network = PeftModel.from_pretrained(network, adapter).merge_and_unload()
    return GenerativeTagger(network, AutoTokenizer.from_pretrained(folder), name)


def _write(decoding: Decoding, logits: torch.Tensor) -> list[int]:
    """The model's pick, and the tokens after it that leave no choice."""
    allowed = decoding.allowed()
    probability, index = logits[allowed].softmax(0).max(0)
    tokens = [allowed[index]]
    decoding.take(tokens[0], float(probability))
    while decoding.result is None and len(allowed := decoding.allowed()) == 1:
        tokens += allowed
        decoding.take(allowed[0], 1.0)
    return tokens
