"""People's events as tensors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from models.predictor.features import Inputs, Reader, Vocabulary, joined
from training.predictor.people import Person


class Examples:
    """Held in 16 bits, so that the largest fit stays near half a gigabyte."""

    def __init__(self, people: Sequence[Person], vocabulary: Vocabulary, device: str) -> None:
        blocks: list[Inputs] = []
        answers: list[int] = []
        for person in people:
            reader, names = Reader(person.activity, vocabulary), iter(person.answers)
            for inputs, candidates in reader.read_all(*person.moments):
                blocks.append(Inputs(*(a.astype(np.float16 if a.dtype.kind == "f" else np.int16) for a in inputs)))
                for row in candidates.tolist():
                    answer = reader.numbers[next(names)]
                    answers.append(row.index(answer) if answer in row else len(row) - 1)
        self._columns = [torch.from_numpy(joined(column)).to(device) for column in zip(*blocks, strict=True)]
        self.answers = torch.tensor(answers, device=device)

    def __len__(self) -> int:
        return len(self.answers)

    def inputs(self, rows: Tensor) -> list[Tensor]:
        return [column[rows].float() if column.is_floating_point() else column[rows].long() for column in self._columns]
