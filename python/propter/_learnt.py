"""A program's `t(p)` as PyTorch parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch

_LEAST_START = 1e-6


class LearntClause(torch.nn.Module):
    """The learnt heads of one clause. They are kept as logits, so any optimiser leaves them probabilities."""

    fixed: torch.Tensor
    positions: torch.Tensor

    def __init__(self, heads: list[Mapping[str, Any]]) -> None:
        super().__init__()
        self.atoms: list[str] = [head["atom"] for head in heads]
        learnt = [head for head in heads if head["learnt"]]
        starts = torch.tensor([head["start"] for head in learnt], dtype=torch.float64)
        unknown = torch.tensor([not head["has_start"] for head in learnt])
        self.room = 1 - sum(head["start"] for head in heads if not head["learnt"])
        rest = self.room - float(starts.sum())
        # As in DeepProbLog, heads that start by sharing everything go on doing so.
        self.has_rest = len(learnt) == 1 or (rest > _LEAST_START and not unknown.all())
        logits = (starts.clamp(min=_LEAST_START) / (max(rest, _LEAST_START) if self.has_rest else 1)).log()
        # Equal starts would keep interchangeable heads equal for good.
        self.logits = torch.nn.Parameter(logits + unknown * (torch.rand(len(learnt), dtype=torch.float64) - 0.5))
        self.register_buffer("fixed", torch.tensor([head["start"] for head in heads], dtype=torch.float64), False)
        self.register_buffer("positions", torch.tensor([i for i, head in enumerate(heads) if head["learnt"]]), False)

    def forward(self) -> torch.Tensor:
        """The probability of each head."""
        logits = torch.nn.functional.pad(self.logits.double(), (0, int(self.has_rest)))
        return self.fixed.double().index_copy(0, self.positions, self.room * logits.softmax(0)[: len(self.logits)])
