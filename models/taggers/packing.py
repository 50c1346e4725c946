"""A language model's batch as one sequence, so that the instructions, most of a prompt, are read and kept once."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import DynamicCache

_SHARED = -1


class Packed:
    """Each row sees the start that all share and its own tokens, just as if it were alone. Nothing is padded."""

    def __init__(self, model: Any, prompts: Sequence[list[int]], cache: DynamicCache | None = None) -> None:
        """Without a `cache`, `read` may be called only once."""
        most = min(map(len, prompts)) - 1
        shared = next((at for at in range(most) if len({prompt[at] for prompt in prompts}) > 1), most)
        self._model, self._cache = model, cache
        self._unread = {_SHARED: prompts[0][:shared]} | {row: ids[shared:] for row, ids in enumerate(prompts)}
        self._lengths = {_SHARED: 0} | dict.fromkeys(range(len(prompts)), shared)
        self._rows = torch.zeros(0, dtype=torch.long, device=model.device)

    def read(self, following: Mapping[int, list[int]], each_token: bool = False) -> torch.Tensor:
        """Adds tokens to rows. Gives the logits for what follows each row, or else for `each_token` that was added."""
        unread, self._unread = self._unread, {}
        parts = {row: unread.get(row, []) + following.get(row, []) for row in {**unread, **following}}
        tokens = [(token, row, self._lengths[row] + at) for row, ids in parts.items() for at, token in enumerate(ids)]
        ids, rows, positions = self._rows.new_tensor(tokens).T
        self._lengths |= {row: self._lengths[row] + len(part) for row, part in parts.items()}
        earlier, self._rows = len(self._rows), torch.cat([self._rows, rows])
        visible = ((self._rows == _SHARED) | (self._rows == rows[:, None])).tril(earlier)
        lasts = {row: at for at, (_, row, _) in enumerate(tokens)}
        wanted = [lasts[row] for row in following]
        if each_token:
            wanted = [at for row, added in following.items() for at in range(lasts[row] - len(added), lasts[row])]
        return self._model(
            input_ids=ids[None],
            attention_mask=visible[None, None],
            position_ids=positions[None],
            cache=self._cache,
            use_cache=self._cache is not None,
            logits_to_keep=ids.new_tensor(wanted),
        ).logits[0]
