"""The layers of the card networks."""

from torch import Tensor, nn


def make_convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(make_convolution(channels, channels), *make_convolution(channels, channels)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.relu(features + self.layers(features))


def make_stage(inputs: int, outputs: int) -> nn.Sequential:
    """Return layers that halve the resolution."""
    return nn.Sequential(make_convolution(inputs, outputs, 2), Residual(outputs))
