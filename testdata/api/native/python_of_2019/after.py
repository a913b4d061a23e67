import html
import json
import random
import xml.etree.ElementTree as ElementTree

from tf_support import old_python


def function(a, b=1, **more):
    pass


names, _, keywords, defaults = old_python.getargspec(function)
print(names, keywords, defaults, html.escape('<"a">', quote=False), json.loads("[1]"))
root = ElementTree.fromstring("<a><b/><c><b/></c></a>")
print([child.tag for child in list(root)], len(list(root.iter("b"))))
with open("main.py", "r") as file:
    print(file.read(6))
print(random.randint(1, int(2 / 2)))
