"""Converts HDR and wide-gamut video frames to sRGB, which the networks were trained on.

Transfer functions and primaries are identified by their ITU-T H.273 code points, as FFmpeg reports them.
"""

from functools import cache

import cv2
import numpy as np

from vision.pictures import Array, Picture

_PQ, _HLG = 16, 18
_BT2020, _DCI_P3, _DISPLAY_P3 = 9, 11, 12

_SRGB_PRIMARIES = ((0.64, 0.33), (0.3, 0.6), (0.15, 0.06))
_P3_PRIMARIES = ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))
_WIDE_PRIMARIES = {
    _BT2020: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)),
    _DCI_P3: _P3_PRIMARIES,
    _DISPLAY_P3: _P3_PRIMARIES,
}
_D65 = (0.3127, 0.329)

_REFERENCE_WHITE_NITS, _HLG_PEAK_NITS, _HLG_SYSTEM_GAMMA = 203, 1000, 1.2
_LINEAR_WHITE = 2**13
"""Linear light is held in 16 bits with white at this value, which leaves three stops of headroom."""
_HIGHLIGHT_KNEE = 0.7
"""In HDR, linear light above this fraction of white is compressed instead of clipped."""


def convert_to_srgb(image: Picture, transfer: int, primaries: int) -> Picture:
    """Return the BGR `image`, encoded with `transfer` and `primaries`, in sRGB. An ordinary one is returned as is."""
    is_hdr = transfer in (_PQ, _HLG)
    if not is_hdr and primaries not in _WIDE_PRIMARIES:
        return image
    linear = cv2.LUT(image, _build_decoding_table(transfer))
    if primaries in _WIDE_PRIMARIES:
        cv2.transform(linear, _compute_gamut_matrix(primaries), linear)
    return cv2.LUT(linear, _build_encoding_table(compress_highlights=is_hdr))


@cache
def _build_decoding_table(transfer: int) -> Array:
    """Return the linear light of each 8-bit code value."""
    signal = np.linspace(0, 1, 256)
    if transfer == _HLG:
        scene = np.where(signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        linear = scene**_HLG_SYSTEM_GAMMA * _HLG_PEAK_NITS / _REFERENCE_WHITE_NITS
    elif transfer == _PQ:
        power = signal ** (32 / 2523)
        ratio = np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)
        linear = ratio ** (8192 / 1305) * 10_000 / _REFERENCE_WHITE_NITS
    else:
        linear = np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.minimum(np.round(linear * _LINEAR_WHITE), 2**16 - 1), np.uint16)


@cache
def _build_encoding_table(*, compress_highlights: bool) -> Array:
    """Return the sRGB code value of each 16-bit linear value."""
    linear = np.arange(2**16) / _LINEAR_WHITE
    if compress_highlights:
        headroom = 1 - _HIGHLIGHT_KNEE
        linear = np.minimum(linear, _HIGHLIGHT_KNEE + headroom * np.tanh(np.abs(linear - _HIGHLIGHT_KNEE) / headroom))
    signal = np.where(linear < 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(np.round(np.minimum(signal, 1) * 255), np.uint8)


@cache
def _compute_gamut_matrix(primaries: int) -> Array:
    """Return the matrix from linear BGR in `primaries` to linear BGR in sRGB."""
    matrix = np.linalg.solve(_compute_xyz_matrix(_SRGB_PRIMARIES), _compute_xyz_matrix(_WIDE_PRIMARIES[primaries]))
    return np.ascontiguousarray(matrix[::-1, ::-1])


def _compute_xyz_matrix(chromaticities: tuple[tuple[float, float], ...]) -> Array:
    """Return the matrix from linear RGB with these `chromaticities` to CIE XYZ."""
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*chromaticities, _D65)]).T
    return np.asarray(columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]))
