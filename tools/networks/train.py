"""Trains the head on the cached tiles."""

import argparse
from pathlib import Path

import numpy as np
import torch
from head import Head
from targets import BOX, BOX_WEIGHT, DENSITY, HEADS, target_maps
from torch import Tensor
from torch.nn import functional

BATCH = 8
LEARNING_RATE = 2.5e-3
WEIGHT_DECAY = 0.1
WARM_UP_STEPS = 40
# Counts are compared in squares of so many cells.
COUNTED_SQUARES = (4, 14, 56)


class Muon:
    """Momentum whose update is made orthogonal (Jordan et al., 2024), at the scale of AdamW's."""

    def __init__(self, parameters: list[Tensor]) -> None:
        self.state = [(parameter, torch.zeros_like(parameter)) for parameter in parameters]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for parameter, momentum in self.state:
            assert parameter.grad is not None
            momentum.lerp_(parameter.grad, 0.07)
            x = parameter.grad.lerp(momentum, 0.93).reshape(len(parameter), -1)
            x /= x.norm() + 1e-12
            for _ in range(5):
                gram = x @ x.T
                x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
            parameter.mul_(1 - rate * WEIGHT_DECAY).sub_(
                x.view(parameter.shape), alpha=rate * 0.2 * max(x.shape) ** 0.5
            )


def losses(outputs: Tensor, maps: Tensor) -> Tensor:
    """The losses of density, counts, heads and boxes. A tile weighs as the root of its count, not as its count."""
    truth = maps[:, DENSITY]
    weight = (truth.sum(dim=(1, 2), keepdim=True) + 10).rsqrt() / len(maps)
    density = functional.softplus(outputs[:, DENSITY])
    poisson = density - truth + truth * ((truth + 1e-7).log() - (density + 1e-7).log())
    counts = sum(
        (functional.avg_pool2d(density - truth, side, divisor_override=1).abs() * weight).sum()
        for side in COUNTED_SQUARES
    )
    heads = functional.binary_cross_entropy_with_logits(outputs[:, HEADS], maps[:, HEADS], reduction="none")
    boxes = (outputs[:, BOX] - maps[:, BOX]).abs().sum(dim=1) * maps[:, BOX_WEIGHT]
    return torch.stack(
        [(poisson * weight).sum(), 0.3 * counts, 0.3 * (heads * weight).sum(), 0.4 * (boxes * weight).sum()]
    )


def read_batch(paths: list[Path]) -> tuple[Tensor, Tensor]:
    files = [np.load(path) for path in paths]
    tiles, features = (torch.from_numpy(np.stack([file[key] for file in files])) for key in ("tile", "features"))
    return tiles, features


def train(paths: list[Path], epochs: int) -> Head:
    maps = torch.from_numpy(np.stack([target_maps(np.load(path)["people"]) for path in paths]))
    head = Head().to(memory_format=torch.channels_last)
    hidden = {name for name, value in head.named_parameters() if value.ndim > 1 and not name.startswith("output")}
    muon = Muon([value for name, value in head.named_parameters() if name in hidden])
    adam = torch.optim.Adam([value for name, value in head.named_parameters() if name not in hidden], betas=(0.9, 0.98))
    order = torch.cat([torch.randperm(len(paths)) for _ in range(epochs)]).split(BATCH)
    recent = []
    for step, batch in enumerate(order):
        rate = LEARNING_RATE * min((step + 1) / WARM_UP_STEPS, 1, 1.25 * (1 - step / len(order)))
        parts = losses(head(*read_batch([paths[index] for index in batch])), maps[batch])
        head.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 30)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        recent.append(parts.detach())
        if len(recent) == 100:
            print(f"step {step + 1} of {len(order)}: losses {torch.stack(recent).mean(dim=0).numpy()}", flush=True)
            recent = []
    return head


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that holds tiles/, and receives head.pt")
    parser.add_argument("--epochs", type=int, default=7)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    head = train(sorted((arguments.work / "tiles").glob("*.npz")), arguments.epochs)
    torch.save(head.state_dict(), arguments.work / "head.pt")


if __name__ == "__main__":
    main()
