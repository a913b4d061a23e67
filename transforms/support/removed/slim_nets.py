"""`slim.nets`, with the variable names of the published checkpoints."""

from . import slim_resnet as resnet_utils
from . import slim_resnet_v1 as resnet_v1
from . import slim_resnet_v2 as resnet_v2
from . import slim_vgg as vgg
