"""The picture functions of `scipy.misc`, on Pillow.

As there, an array that is not uint8 is stretched from its own range to 0..255 before it is saved or resized.
"""

from typing import Any

import numpy as np
from PIL import Image

_FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "lanczos": Image.Resampling.LANCZOS,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "cubic": Image.Resampling.BICUBIC,
}


def bytescale(data: Any, cmin: Any = None, cmax: Any = None, high: float = 255, low: float = 0) -> Any:
    if data.dtype == np.uint8:
        return data
    darkest = float(data.min() if cmin is None else cmin)
    spread = float(data.max() if cmax is None else cmax) - darkest
    stretched = (data - darkest) * ((high - low) / (spread or 1)) + low
    return (stretched.clip(low, high) + 0.5).astype(np.uint8)


def toimage(
    arr: Any,
    high: float = 255,
    low: float = 0,
    cmin: Any = None,
    cmax: Any = None,
    *,
    mode: str | None = None,
    channel_axis: int | None = None,
) -> Any:
    """The channels are on the first axis of length 3, or else of length 4."""
    data = np.asarray(arr)
    if mode == "F":
        return Image.fromarray(data.astype(np.float32))
    if mode in ("1", "I"):
        raise NotImplementedError(f"mode {mode!r}: use PIL.Image.fromarray")
    if data.ndim == 3:
        if channel_axis is None:
            channel_axis = data.shape.index(3 if 3 in data.shape else 4)
        data = np.moveaxis(data, channel_axis, -1)
    usual_mode = "L" if data.ndim == 2 else "RGBA"[: data.shape[-1]]
    pixels = bytescale(data, cmin, cmax, high, low).tobytes()
    return Image.frombytes(usual_mode if data.ndim == 2 else mode or usual_mode, data.shape[1::-1], pixels)


def fromimage(im: Any, flatten: bool = False, mode: str | None = None) -> Any:
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode:
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> Any:
    with Image.open(name) as picture:
        return fromimage(picture, flatten, mode)


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> Any:
    """`size` is a percentage, a fraction, or the height and width."""
    picture = toimage(arr, mode=mode)
    if np.ndim(size):
        width, height = size[1], size[0]
    else:
        factor = size / 100 if isinstance(size, int | np.integer) else size
        width, height = (int(side * factor) for side in picture.size)
    return fromimage(picture.resize((width, height), _FILTERS[interp]))


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> Any:
    return fromimage(toimage(arr).rotate(angle, _FILTERS[interp]))
