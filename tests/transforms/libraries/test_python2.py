import subprocess
import sys

import libcst
import pytest

from tfmigrate.pipeline.files.sources import python3_texts
from tfmigrate.transforms.libraries.python2 import after_python2


def printed(project, script):
    return subprocess.run([sys.executable, script], cwd=project.root, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print 'a', 1  # why\n", "print('a', 1)  # why\n"),
        ("try: pass\nexcept IOError, e: raise E, 'a'\n", "try: pass\nexcept IOError as e: raise E('a')\n"),
        (
            "print 1\nprint('é%d' % f(1))\nprint(1, 2)\nprint (1) + (2)\n",
            "print(1)\nprint('é%d' % f(1))\nprint((1, 2))\nprint((1) + (2))\n",
        ),
        (
            "import six\nfor k in a.values().iteritems():\n    zip(k, a.keys())\n",
            "import six\nfor k in a.values().items():\n    zip(k, a.keys())\n",
        ),
        ("x = 0777 <> 1L, ur'a', `2`\n", "x = 0o777 != 1, r'a', repr(2)\n"),
        (
            "print 'é', set(zip(*a)[0]), sorted(map(f, a)[1:])\n",
            "print('é', set(list(zip(*a))[0]), sorted(list(map(f, a))[1:]))\n",
        ),
        ("import cPickle as pickle\n", "import pickle\n"),
        ("for k, v in d.iteritems():\n    print(k, xrange(v))\n", "for k, v in d.items():\n    print(k, range(v))\n"),
        ("if x:\n\ty = '''\n\tkept'''\n        z = 1\n", "if x:\n        y = '''\n\tkept'''\n        z = 1\n"),
        ("print ('a', 1)\nprint 2\n", "print(('a', 1))\nprint(2)\n"),
    ],
)  # fmt: skip
def test_conversion(project, cli, old, new):
    project.write({"a.py": old})
    assert "a.py:1: TFM110" in cli("report", ".").out
    assert (cli("rewrite", ".").code, project.read("a.py")) == (0, new)
    assert cli("diff", ".").bytes == b""


@pytest.mark.parametrize(
    "text",
    [
        "print('a', 7 / 2, map(str, d.keys()))\n",
        "from six.moves import xrange\nxrange(3)\n",
        "try:\n    import cPickle as pickle\nexcept ImportError:\n    import pickle\n",
        "import sys\nif sys.version_info[0] == 2:\n    range = xrange\n",
        "import six\nsix.iteritems(d)\n",
        "rows = map(str, a)\nrows = list(rows)\nprint(rows[0], range(3)[1], len(range(3)), tensor.values()[0])\n",
        "for name, column in frame.iteritems():\n    print(f'{name}', map(str, column), 7 / 2)\n",
    ],
)
def test_python_3_keeps_its_bytes(project, cli, text):
    project.write({"a.py": text})
    assert cli("diff", ".").bytes == b""


def test_division_in_an_index_rounds_down(project, cli):
    code = "def f(a, n, k):\n    print a[1 + n / 2], a[: n / k], {1.5: 'key'}[3.0 / k]\nf('abcdef', 5, 2)\n"
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "d ab key\n"


def test_members_that_left_the_standard_library_are_replaced(project, cli):
    imported = "from itertools import izip_longest\nprint(list(izip_longest([1], [2, 3])))\n"
    reached = "import itertools, urllib\nprint list(itertools.izip([1], [2])), urllib.quote('a b')\n"
    project.write({"a.py": imported, "b.py": reached})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "[(1, 2), (None, 3)]\n"
    assert printed(project, "b.py") == "[(1, 2)] a%20b\n"


def test_division_beside_its_remainder_rounds_down(project, cli):
    project.write({"a.py": "def cell(i, rows):\n    return i % rows, i / rows\nprint cell(7, 3)\n"})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "(1, 2)\n"


def test_integers_are_followed_through_flags_parameters_results_and_attributes(project, cli):
    data = (
        "def load():\n    rows = [1] * 7\n    return rows, len(rows)\n"
        "class Data:\n    def __init__(self, each, scale):\n        self.rows, self.count = load()\n"
        "        self.batches = self.count / each + 1\n        self.scaled = self.count / scale\n"
        "def half(x):\n    return x / 2\ndef third(x):\n    return x / 3\n"
    )
    main = (
        "import argparse, data\nparser = argparse.ArgumentParser()\n"
        "parser.add_argument('-b', '--batch-size', type=int, default=2)\n"
        "parser.add_argument('--scale', type=float, default=2)\nargs = parser.parse_args(['--scale', '2'])\n"
        "d = data.Data(args.batch_size, scale=args.scale)\nfor i, row in enumerate(d.rows):\n    last = i / 4\n"
        "print d.batches, d.scaled, last, data.half(1.0), data.half(4) == 2,"
        " data.third(3) == 1, map(data.third, [1.5])\n"
    )
    project.write({"data.py": data, "main.py": main})
    cli("rewrite", ".")
    assert printed(project, "main.py") == "4 3.5 1 0.5 True True [0.5]\n"


def test_a_module_that_python_3_may_run_too_keeps_its_division(project, cli):
    project.write({"old.py": "import both\nprint 1\n", "new.py": "import both\n", "both.py": "half = len('abc') / 2\n"})
    assert "both.py:1: TFM111" in cli("report", ".").out


def test_division_in_a_shape_rounds_down(project, cli):
    code = (
        "import numpy as np\ndef f(n, x):\n    pairs = n * (n - 1) / 2\n"
        "    print np.zeros([pairs, n / 2]).reshape(n / 3, -1).shape, np.reshape([x / 2], [1])\nf(*[3, 1.0])\n"
    )
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "(1, 3) [0.5]\n"


def test_none_stays_less_than_any_number(project, cli):
    code = (
        "def f(limit=None):\n    return limit >= 1, limit < 1\n"
        "best = None\nfor score in (-2, 3, 1):\n    if score > best and score:\n        best = score\n"
        "print f(), f(2), best\n"
    )
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "(False, True) (True, False) 3\n"


def test_integer_division_is_kept(project, cli):
    project.write(
        {
            "a.py": "size = 7\nprint size / 2, len('abc') / 2, size / 2.0\n"
            "def batches(total, each):\n    count = total / each\n    return range(count)\n"
            "def half(x):\n    return x / 2\nprint len(batches(7, 2))\n",
            "true.py": "from __future__ import division\nprint 7 / 2\n",
        }
    )
    cli("rewrite", ".")
    assert project.read("a.py").count("old_python.div(") == 1
    assert (printed(project, "a.py"), printed(project, "true.py")) == ("3 1 3.5\n3\n", "3.5\n")


def test_modules_that_a_python_2_program_imports_are_converted_with_it(project, cli):
    project.write(
        {
            "main.py": "from pkg import tools\nprint tools.first({'k': 1}), tools.twice([1, 2])[1]\n",
            "pkg/__init__.py": "",
            "pkg/factor.py": "TWO = 2\n",
            "pkg/tools.py": "import factor\ndef first(d):\n    return d.keys()[0]\n"
            "def twice(xs):\n    return map(lambda x: factor.TWO * x, xs)\n",
            "unrelated.py": "keys = {}.keys()\n",
        }
    )
    cli("rewrite", ".")
    assert (printed(project, "main.py"), project.read("unrelated.py")) == ("k 4\n", "keys = {}.keys()\n")


def test_a_range_that_is_used_as_a_list_becomes_one(project, cli):
    project.write(
        {
            "a.py": "import random\norder = range(3)\nrandom.shuffle(order)\nlazy = xrange(10**12)\n"
            "for i in range(1):\n    print sorted(order), range(2) + [5], len(lazy)\n"
        }
    )
    cli("rewrite", ".")
    assert "for i in range(1):" in project.read("a.py")
    assert printed(project, "a.py") == "[0, 1, 2] [0, 1, 5] 1000000000000\n"


def test_findings_point_at_the_original_lines(project, cli):
    project.write({"a.py": "import tensorflow as tf\nprint reduce(f, x)\ntf.hard(1)\n"})
    assert "a.py:3: TFM111" in cli("report", ".").out
    cli("rewrite", ".")
    assert project.read("a.py").split("\n")[3] == "tf.hard(1)"
    assert "a.py:4: TFM111" in cli("report", ".").out


def test_a_library_for_both_versions_is_not_converted_with_its_python_2_user(project, cli):
    library = {"library.py": "import six, helper\npairs = zip('a', 'b')\n", "helper.py": "half = len([]) / 2\n"}
    project.write({"main.py": "import library\nprint 1\n", **library})
    cli("rewrite", ".")
    assert {path: project.read(path) for path in library} == library


def test_library_calls_that_only_python_2_took(project, cli):
    # What Python 2.7's `pickle.dumps(["\xe9"])` gives.
    project.write({"old.pkl": b"(lp0\nS'\\xe9'\np1\na."})
    project.write(
        {
            "a.py": "import cPickle, csv, string, sys\nimport numpy as np\n"
            "reload(sys)\nsys.setdefaultencoding('utf8')\n"
            "print ord(cPickle.load(open('old.pkl'))[0])\n"
            "with open('new.pkl', 'w') as f:\n    cPickle.dump([3, 1, 2], f)\n"
            "f = file('new.pkl', 'r')\nxs = cPickle.load(f)\n"
            "with open('t.csv', 'wb') as f:\n    csv.writer(f).writerow(xs)\n"
            "print list(csv.reader(open('t.csv', 'rb'))), sorted(xs, cmp=lambda a, b: -cmp(a, b))\n"
            "xs.sort(lambda a, b: a - b)\nnp.save('w.npy', {'w': 5})\n"
            "print xs, np.load('w.npy').item()['w'], string.lowercase[:2]\n"
        }
    )
    cli("rewrite", ".")
    assert printed(project, "a.py") == "233\n[['3', '1', '2']] [3, 2, 1]\n[1, 2, 3] 5 ab\n"
    assert cli("diff", ".").bytes == b""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            'def f():\n    """Counts."""\n    print(n)\n    global n  # shared\n    n += 1\n',
            'def f():\n    """Counts."""\n    global n  # shared\n    print(n)\n    n += 1\n',
        ),
        (
            "def f():\n    n = 1\n    if n:\n        global n\n",
            "def f():\n    global n\n    n = 1\n    if n:\n        pass\n",
        ),
    ],
)
def test_a_late_global_moves_to_the_top_of_its_function(project, cli, old, new):
    project.write({"a.py": old})
    assert (cli("rewrite", ".").code, project.read("a.py")) == (0, new)


# Python 3 can load each of these. The text is what Python 2.7 prints.
@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("import pickle as p\nwith open('a', 'w') as f:\n    p.dump(3, f)\nprint(p.load(open('a')))\n", "3\n"),
        ("import random\norder = range(1)\nrandom.shuffle(order)\nprint(order)\n", "[0]\n"),
        ("sizes = map(len, ['ab'])\nprint(sizes[0])\n", "2\n"),
        ("print(len(zip('ab', 'cd')))\n", "2\n"),
        ("print(range(2) + [5])\n", "[0, 1, 5]\n"),
        ("print({'a': 1}.keys()[0])\n", "a\n"),
        ("print({'a': 1}.has_key('a'))\n", "True\n"),
        ("batches = len('abc') / 2\nprint(list(range(batches)))\n", "[0]\n"),
        ("import numpy as np\nprint(np.array(map(len, ['ab'])).shape)\n", "(1,)\n"),
        ("import numpy as np\nprint(np.mean({'a': 1}.values()))\n", "1.0\n"),
        (
            "from __future__ import print_function\nimport six\nprint(reduce(max, [1, 2]), map(len, ['a'])[0])\n",
            "2 1\n",
        ),
        ("print(sorted([1, 2], cmp=lambda a, b: b - a))\n", "[2, 1]\n"),
        ("import cPickle\nprint(len('abc') / 2)\n", "1\n"),
    ],
)
def test_a_line_that_only_python_2_can_run_shows_the_version(project, cli, code, text):
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == text


@pytest.mark.parametrize("call", ["extend(['tools/inner/'])", "append(os.path.join(os.getcwd(), 'tools', 'inner'))"])
def test_modules_on_a_changed_search_path_are_converted_too(project, cli, call):
    main = f"import os, sys\nsys.path.{call}\nimport halves\nprint halves.HALF\n"
    project.write({"main.py": main, "tools/inner/halves.py": "HALF = len('abc') / 2\n"})
    cli("rewrite", ".")
    assert printed(project, "main.py") == "1\n"


def test_integers_are_followed_through_dictionaries(project, cli):
    code = "s = {'size': 2, 'rate': 2}\ns['rate'] = 2.0\nprint 5 / s['size'], 5 / s['rate'], 5 / dict(n=3)['n']\n"
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "2 2.5 1\n"


# The text is what Python 2.7 prints.
@pytest.mark.parametrize(
    ("code", "text"),
    [
        (r"for l in open('t'): print l.decode('utf-8').strip().split('\t')[0].encode('utf-8')", "é\ncd\n"),
        (r"print [len(l.decode('ascii', 'ignore')) for l in open('t')]", "[3, 5]\n"),
        (r"print len(unicode(open('t').readline(), 'utf-8').split()[0])", "1\n"),
        ("with open('t', 'rb') as f:\n    print [int(l.split('\\t')[1]) for l in f.readlines()]", "[1, 2]\n"),
        (r"f = open('o', 'wb'); f.write('%d ' % 3); print >>f, 4; f.close(); print open('o').read()", "3 4\n\n"),
        (r"f = open('o', 'w', 0); f.write(u'a'.encode('utf8') + '\n'); print open('o').read()", "a\n\n"),
        ("import gzip\nf = gzip.open('z', 'w'); f.write('a b'); f.close(); print list(gzip.open('z'))", "['a b']\n"),
        ("from subprocess import Popen, PIPE\nprint Popen('cat', stdin=PIPE, stdout=PIPE).communicate('a')[0]", "a\n"),
        ("import subprocess\nprint subprocess.check_output(['echo', 'a b']).split(' ')", "['a', 'b\\n']\n"),
        ("import hashlib\nprint hashlib.md5('%d' % 1).hexdigest()[:4]", "c4ca\n"),
        ("import json\njson.dump([1], open('o', 'wb')); print open('o').read()", "[1]\n"),
        (r"f = open('t', 'rb'); f.readline(); print list(bytearray(f.read(2)))", "[99, 100]\n"),
        ("def f(s): return s.decode('utf8')[0]\nprint map(ord, map(f, list(open('t', 'rb'))))", "[233, 99]\n"),
        ("def f(enc): return [len(l.decode(enc)) for l in open('t')]\nprint f('latin1')", "[5, 5]\n"),
        ("def f(s): return len(s.strip().decode('utf8'))\nprint map(f, open('t'))", "[3, 4]\n"),
        ("class HParams:\n    def values(self): return {'a': 1}\nh = HParams()\nprint h.values()['a']", "1\n"),
        ("import string\nprint 'a,b'.translate(None, ','), 'a,b'.translate(string.maketrans(',', ' '))", "ab a b\n"),
        ("import string\nprint string.atoi('3'), string.split('a b'), string.join('ab', '-')", "3 ['a', 'b'] a-b\n"),
        ("import itertools\nprint list(itertools.izip_longest('', 'b')), intern('a')", "[(None, 'b')] a\n"),
        ("def f(n):\n    n /= 2\n    return range(n), [0] * (n / 2)\nprint f(*[5])", "([0, 1], [0])\n"),
        ("import random\ndef f(n): return random.sample([1, 1], n / 2)\nprint f(*[3])", "[1]\n"),
    ],
)  # fmt: skip
def test_text_files_strings_and_counts(project, cli, code, text):
    project.write({"a.py": f"{code}\n", "t": "é\t1\ncd\t2\n".encode()})
    cli("rewrite", ".")
    assert printed(project, "a.py") == text


def test_arrays_of_objects_still_load(project, cli):
    code = "import numpy as np\nnp.save('rows.npy', np.array([[1], [2, 3]], object))\nprint np.load('rows.npy')[1]\n"
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "[2, 3]\n"


def test_a_wrapper_says_nothing_of_what_it_wraps(project, cli):
    code = (
        "import math\nclass Maths:\n    def modf(self, x):\n        part, whole = math.modf(x)\n"
        "        return part, whole\n"
        "total = 0\npart, whole = Maths().modf(2.5)\ntotal += part\nprint total / 2\n"
    )
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "0.25\n"


def test_a_division_of_unknown_values_is_decided_when_it_runs(project, cli):
    code = (
        "import json\nimport numpy as np\nn, x = json.loads('[7, 7.0]')\nrows = alias = np.array([n, -n])\n"
        "rows /= 2\nprint n / 2, x / 2, n / 2 / 2, (1 + n) / x > 1, alias.tolist(), np.mean(rows) / 2\n"
    )
    project.write({"a.py": code})
    old_side = python3_texts(project.root, "a.py")["a.py"]
    cli("rewrite", ".")
    project.write({"old_side.py": old_side})
    # What Python 2.7 prints.
    assert printed(project, "a.py") == printed(project, "old_side.py") == "3 3.5 1 True [3, -4] -0.25\n"
    assert "np.mean(rows) / 2" in project.read("a.py") and old_side.count("\n") == code.count("\n")


def test_a_fault_in_one_file_leaves_the_others_to_be_converted(project, cli, monkeypatch):
    finished = after_python2.finished
    monkeypatch.delenv("TFMIGRATE_DEBUG", raising=False)
    monkeypatch.setattr(after_python2, "finished", lambda path, text: finished(path, text) if path == "a.py" else 1 / 0)
    project.write({"a.py": "print 1\n", "b.py": "print 2\n"})
    result = cli("rewrite", ".")
    assert (result.code, project.read("a.py"), project.read("b.py")) == (2, "print(1)\n", "print 2\n")
    assert "b.py:1: TFM300" in result.out


def test_a_line_that_only_python_2_can_run_speaks_for_its_whole_program(project, cli):
    main = "import sizes\nfor i in xrange(1):\n    print(sizes.of(['ab'])[i])\n"
    project.write({"main.py": main, "sizes.py": "def of(rows):\n    return map(len, rows)\n"})
    cli("rewrite", ".")
    assert printed(project, "main.py") == "2\n"


@pytest.mark.parametrize(("other", "half"), [("", "1\n"), ("list(range(1))\n", "1.5\n")])
def test_such_a_line_decides_a_division_unless_the_program_looks_ported(project, cli, other, half):
    project.write({"a.py": f"def unused():\n    xrange(1)\n{other}print(len('abc') / 2)\n"})
    cli("rewrite", ".")
    assert printed(project, "a.py") == half


def test_async_may_be_a_name(project, cli):
    code = (
        "import argparse\nargs = argparse.Namespace(**{'async': 3})\n"
        "def f(async):  # async\n    return async / 2\nprint(f(async=args.async), 'async')\n"
    )
    project.write({"a.py": code})
    cli("rewrite", ".")
    assert printed(project, "a.py") == "1.5 async\n"


def test_tabs_and_spaces_that_only_python_can_read(project):
    code = "import tensorflow\nif 1:\n\tif 2:\n                                        a = 1\n\tb = 2\n"
    project.write({"a.py": code})
    libcst.parse_module(python3_texts(project.root, "a.py").get("a.py", code))
