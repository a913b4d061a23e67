import cgi
import inspect
import json
import random
import xml.etree.ElementTree as ElementTree


def function(a, b=1, **more):
    pass


names, _, keywords, defaults = inspect.getargspec(function)
print(names, keywords, defaults, cgi.escape('<"a">'), json.loads("[1]", encoding="utf-8"))
root = ElementTree.fromstring("<a><b/><c><b/></c></a>")
print([child.tag for child in root.getchildren()], len(list(root.getiterator("b"))))
with open("main.py", "rU") as file:
    print(file.read(6))
print(random.randint(1, 2 / 2))
