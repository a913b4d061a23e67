import numpy as np
import scipy.misc
from scipy import misc
from scipy.misc import imread, imsave

shades = np.arange(60.0).reshape(4, 5, 3) ** 2 % 23 - 4
imsave("colour.png", shades)
misc.imsave("grey.png", shades[..., 0].astype(np.float32))
results = {
    "stretched": imread("colour.png"),
    "grey": imread("grey.png", mode="RGB"),
    "flattened": scipy.misc.imread("colour.png", flatten=True),
    "by_size": scipy.misc.imresize(shades, (6, 7)),
    "by_fraction": misc.imresize(imread("colour.png"), 1.5, "nearest"),
    "by_percent": misc.imresize(shades[..., 1], 50, interp="bicubic"),
    "as_floats": misc.imresize(shades[..., 1], (2, 3), mode="F"),
    "limits": np.array(misc.toimage(shades.transpose(2, 0, 1), cmin=0, cmax=10)),
    "rotated": misc.imrotate(shades, 30),
    "bytes": misc.bytescale(shades[0], high=100, low=10),
}
