import numpy as np
from tf_support.scipy_misc import imread, imsave

from tf_support import scipy_misc

shades = np.arange(60.0).reshape(4, 5, 3) ** 2 % 23 - 4
imsave("colour.png", shades)
scipy_misc.imsave("grey.png", shades[..., 0].astype(np.float32))
results = {
    "stretched": imread("colour.png"),
    "grey": imread("grey.png", mode="RGB"),
    "flattened": scipy_misc.imread("colour.png", flatten=True),
    "by_size": scipy_misc.imresize(shades, (6, 7)),
    "by_fraction": scipy_misc.imresize(imread("colour.png"), 1.5, "nearest"),
    "by_percent": scipy_misc.imresize(shades[..., 1], 50, interp="bicubic"),
    "as_floats": scipy_misc.imresize(shades[..., 1], (2, 3), mode="F"),
    "limits": np.array(scipy_misc.toimage(shades.transpose(2, 0, 1), cmin=0, cmax=10)),
    "rotated": scipy_misc.imrotate(shades, 30),
    "bytes": scipy_misc.bytescale(shades[0], high=100, low=10),
}
