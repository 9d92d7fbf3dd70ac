"""A small convolutional network for one property of the object."""

from __future__ import annotations

import itertools

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

BATCH = 64


def as_batch(pixels: NDArray[np.uint8]) -> torch.Tensor:
    return torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255


def train(pixels: NDArray[np.uint8], labels: NDArray[np.int64], outcomes: int, epochs: int) -> nn.Module:
    """The network gives logits. It ends in a maximum over the picture, so the object may be anywhere."""
    layers: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise((3, 16, 32, 48)):
        layers += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1), nn.BatchNorm2d(outputs), nn.ReLU()]
    network = nn.Sequential(*layers, nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(48, outcomes))

    batches = [rows.numpy() for _ in range(epochs) for rows in torch.split(torch.randperm(len(pixels)), BATCH)]
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, max_lr=0.01, total_steps=len(batches))
    for rows in batches:
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(network(as_batch(pixels[rows])), torch.from_numpy(labels[rows]))
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return network.eval()
