"""Muon for wide layers and AdamW for the rest.

PyTorch's own Muon always computes in bfloat16, which triples a step's time on most CPUs.
"""

from collections import defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor, nn

_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.05
_MAX_GRADIENT_NORM = 10
_NEWTON_SCHULZ_COEFFICIENTS, _NEWTON_SCHULZ_STEPS = (3.4445, -4.7750, 2.0315), 5
"""Keller Jordan's coefficients, which take every singular value to about 1."""
_ADAM_UPDATE_RMS = 0.2
_REFERENCE_WEIGHT_STD = 0.04
"""Muon's rate scales with a layer's weights. The ImageNet weights are about four times this, and would hardly move."""
_MIN_MUON_CHANNELS = 64


class Optimizer:
    def __init__(self, rate_scales: Mapping[Tensor, float], dtype: torch.dtype, *, use_muon: bool) -> None:
        """`rate_scales` maps each parameter to its share of the learning rate. Muon computes in `dtype`."""
        self._parameters, self._dtype = list(rate_scales), dtype
        self._muon_scales: dict[Tensor, float] = {}
        muon_groups, adam_groups = defaultdict(list), defaultdict(list)
        for parameter, scale in rate_scales.items():
            if use_muon and parameter.ndim > 1 and min(parameter.shape[:2]) >= _MIN_MUON_CHANNELS:
                self._muon_scales[parameter] = scale * parameter.detach().std().item() / _REFERENCE_WEIGHT_STD
                muon_groups[parameter.shape].append(parameter)
            else:
                adam_groups[scale, _WEIGHT_DECAY * (parameter.ndim > 1)].append(parameter)
        # Layers of one shape are orthogonalized as one batch, which saves most of the kernel launches.
        self._muon_groups = [(group, torch.zeros_like(torch.stack(group).flatten(2))) for group in muon_groups.values()]
        self._adam = torch.optim.AdamW(
            [{"params": group, "scale": scale, "weight_decay": decay} for (scale, decay), group in adam_groups.items()],
            betas=(0.9, 0.99),
        )

    def minimize(self, loss: Tensor, learning_rate: float) -> None:
        """Take one step down the gradient of `loss`."""
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM)
        for group in self._adam.param_groups:
            group["lr"] = learning_rate * group["scale"]
        self._adam.step()
        for parameters, momentum in self._muon_groups:
            self._step_muon(parameters, momentum, learning_rate)
        for parameter in self._parameters:
            parameter.grad = None

    @torch.no_grad()
    def _step_muon(self, parameters: list[Tensor], momentum: Tensor, learning_rate: float) -> None:
        gradients = torch.stack([torch.zeros_like(each) if each.grad is None else each.grad for each in parameters])
        nesterov = gradients.flatten(2).lerp(momentum.lerp_(gradients.flatten(2), 1 - _MOMENTUM), _MOMENTUM)
        update_scale = _ADAM_UPDATE_RMS * max(nesterov.shape[1:]) ** 0.5
        for parameter, update in zip(parameters, orthogonalize(nesterov.to(self._dtype)), strict=True):
            rate = learning_rate * self._muon_scales[parameter]
            parameter.mul_(1 - rate * _WEIGHT_DECAY).sub_(update.reshape(parameter.shape), alpha=rate * update_scale)


def orthogonalize(matrices: Tensor) -> Tensor:
    """Return each of a batch of `matrices` with its singular values near 1, by Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize(matrices.mT).mT
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=linear)
    return matrices
