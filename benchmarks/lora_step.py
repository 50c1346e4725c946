"""The time and memory of a LoRA training step at the size of Qwen2.5-7B, on random weights, with no download.

`python -m benchmarks.lora_step [--config config.json] [--batch-size 16]` needs a GPU at that size.
"""

import resource
import time
from pathlib import Path
from typing import Any

import torch
import typer
from transformers import AutoConfig, AutoModelForCausalLM, Qwen2Config

from training.tagger.lora import BATCH_SIZE, token_loss, with_adapter

QWEN_7B: dict[str, Any] = {
    "vocab_size": 152_064,
    "hidden_size": 3584,
    "intermediate_size": 18_944,
    "num_hidden_layers": 28,
    "num_attention_heads": 28,
    "num_key_value_heads": 4,
}
INSTRUCTION_TOKENS, MESSAGE_TOKENS, ANSWER_TOKENS = 900, 60, 60


def main(config: Path | None = None, batch_size: int = BATCH_SIZE, steps: int = 3) -> None:
    """The first step also warms the device up."""
    sizes = AutoConfig.from_pretrained(config) if config else Qwen2Config(**QWEN_7B)
    on_gpu = torch.cuda.is_available()
    if not (on_gpu or config):
        raise SystemExit("A step at the 7B size needs a GPU. On a CPU, name a smaller model with --config.")
    torch.manual_seed(0)
    with torch.device("cuda" if on_gpu else "cpu"):
        model = AutoModelForCausalLM.from_config(sizes, dtype=torch.bfloat16 if on_gpu else torch.float32)
    network = with_adapter(model).train()
    trained, total = network.get_nb_trainable_parameters()
    print(f"{total:,} weights, {trained:,} of them trained, on {torch.cuda.get_device_name() if on_gpu else 'a CPU'}")
    optimizer = torch.optim.AdamW([weight for weight in network.parameters() if weight.requires_grad], 3e-4, fused=True)

    def tokens(count: int) -> list[int]:
        return torch.randint(sizes.vocab_size, (count,)).tolist()

    instructions = tokens(INSTRUCTION_TOKENS)
    prompts = [instructions + tokens(MESSAGE_TOKENS) for _ in range(batch_size)]
    answers = [tokens(ANSWER_TOKENS) for _ in range(batch_size)]
    for step in range(steps):
        began = time.perf_counter()
        with torch.autocast(model.device.type, torch.bfloat16, on_gpu):
            loss = token_loss(model, prompts, answers)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(f"step {step + 1}: loss {loss.item():.4f}, {time.perf_counter() - began:.2f} s")  # `item` awaits the GPU
    peak = torch.cuda.max_memory_allocated() if on_gpu else 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory: {peak / 2**30:.1f} GiB")


if __name__ == "__main__":
    typer.run(main)
