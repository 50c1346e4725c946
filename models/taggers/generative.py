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
        cache, tokens, mask = self.prefill([self.prompt_ids(w.text, w.previous, slots) for w in windows])
        running = decodings
        while running:
            positions = (mask.cumsum(1) - 1)[:, -tokens.shape[1] :]
            logits = self.model(
                input_ids=tokens, attention_mask=mask, position_ids=positions, cache=cache, logits_to_keep=1
            ).logits[:, -1]
            picked = [_pick(decoding, row) for decoding, row in zip(running, logits.float().cpu(), strict=True)]
            rows = [row for row, decoding in enumerate(running) if decoding.result is None]
            if len(rows) < len(running):
                cache.batch_select_indices(mask.new_tensor(rows))
            running, tokens = [running[row] for row in rows], mask.new_tensor(picked)[rows, None]
            mask = torch.nn.functional.pad(mask[rows], (0, 1), value=1)
        return [decoding.result for decoding in decodings if decoding.result]

    def prefill(
        self, prompts: list[list[int]], most_shared: int | None = None
    ) -> tuple[DynamicCache, torch.Tensor, torch.Tensor]:
        """Reads the instructions, which are most of every prompt, once. Padding goes between them and the rest."""
        most, longest = most_shared or min(map(len, prompts)) - 1, max(map(len, prompts))
        shared = next((i for i in range(most) if len({ids[i] for ids in prompts}) > 1), most)
        cache, device = DynamicCache(), self.model.device
        self.model(input_ids=torch.tensor([prompts[0][:shared]], device=device), cache=cache, logits_to_keep=1)
        cache.batch_repeat_interleave(len(prompts))
        tokens = [[0] * (longest - len(ids)) + ids[shared:] for ids in prompts]
        mask = [[1] * shared + [0] * (longest - len(ids)) + [1] * (len(ids) - shared) for ids in prompts]
        return cache, torch.tensor(tokens, device=device), torch.tensor(mask, device=device)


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
    network: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype, device_map=device)
    if adapter:
        name += "+" + hashlib.sha256((adapter / "adapter_model.safetensors").read_bytes()).hexdigest()[:12]
        network = PeftModel.from_pretrained(network, adapter).merge_and_unload()
    return GenerativeTagger(network, AutoTokenizer.from_pretrained(folder), name)


def _pick(decoding: Decoding, logits: torch.Tensor) -> int:
    allowed = decoding.allowed()
    probability, index = logits[allowed].softmax(0).max(0)
    decoding.take(allowed[index], float(probability))
    return allowed[index]
