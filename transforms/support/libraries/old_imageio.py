"""imageio's writers as they were up to 2.27: a picture of another type became bytes, and a GIF took `fps`."""

from pathlib import PurePath
from typing import Any

import imageio.v2 as imageio
import numpy as np

_OF_BYTES = (".bmp", ".gif", ".jpeg", ".jpg", ".png")


def imwrite(uri: Any, im: Any, format: str | None = None, **options: Any) -> Any:
    return imageio.imwrite(uri, _as_bytes(im) if _suffix(uri, format) in _OF_BYTES else im, format, **options)


def mimwrite(uri: Any, ims: Any, format: str | None = None, **options: Any) -> Any:
    if _suffix(uri, format) == ".gif":
        seconds = options.pop("duration", None) or 1 / options.get("fps", 10)
        options.pop("fps", None)
        options = {"loop": 0, "duration": (1000 * np.asarray(seconds)).tolist(), **options}
        ims = [_as_bytes(im) for im in ims]
    return imageio.mimwrite(uri, ims, format, **options)


def _suffix(uri: Any, format: str | None) -> str:
    return (f".{format.strip('.').partition('-')[0]}" if format else PurePath(str(uri)).suffix).lower()


def _as_bytes(im: Any) -> Any:
    """Floats within 0 and 1 keep their scale. Any other range is stretched."""
    im = np.asarray(im)
    if im.ndim == 3 and im.shape[2] == 1:
        im = im[:, :, 0]
    if im.dtype in (np.uint8, np.uint16):
        return im
    low, high = float(np.nanmin(im)), float(np.nanmax(im))
    if im.dtype.kind == "f" and low >= 0 and high <= 1:
        low, high = 0, 1
    if low == high:
        return im.astype(np.uint8)
    return ((im.astype(np.float64) - low) / (high - low) * 255 + 0.499999999).astype(np.uint8)
