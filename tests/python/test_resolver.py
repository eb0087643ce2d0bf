"""From a file and a name to a symbol, as every dialect may ask it."""

import pytest

from deflint.api import Options, open_file
from deflint_rules.common.python.resolve import Resolver
from support import write_files

FILES = {
    "pkg/__init__.py": "",
    "pkg/core.py": "def it(): ...\n_hidden = 1\n",
    "listed.py": "__all__ = ['other']\nit = other = 1\n",
    "grown.py": "__all__ = []\n__all__ += ['it']\nclass it: ...\n",
    "left.py": "from listed import *\n",
    "right.py": "from listed import *\nfrom main import *\n",
    "lazy.py": "def __getattr__(name): ...\n",
}


@pytest.fixture
def main(folder):
    def write(code):
        write_files(folder, {**FILES, "main.py": code})
        file = open_file("main.py", Options())
        return Resolver([file.parent]), file

    return write


@pytest.mark.parametrize(
    ("code", "kind", "file"),
    [
        ("it = make()", "instance", "main.py"),
        ("it: dict = {}", "data", "main.py"),
        ("it, other = 1, 2", "unknown", "main.py"),
        ("def first(): ...\nit = first", "function", "main.py"),
        ("first = 1\nit = first\nfirst = 2", "data", "main.py"),
        ("from pkg.core import it", "function", "core.py"),
        ("from pkg import core as it", "module", "main.py"),
        ("from installed import it", "external", "main.py"),
        ("from lazy import it", "unknown", "main.py"),
        ("from main import it", "unknown", "main.py"),
        ("import sys\nsys.path.insert(0, 'x')\nfrom pkg import it", "external", "main.py"),
        ("from pkg.core import *", "function", "core.py"),
        ("it = 1\nfrom pkg.core import *", "function", "core.py"),
        ("from pkg.core import *\nit = 1", "data", "main.py"),
        ("if ready:\n    from pkg.core import *", "unknown", "main.py"),
        ("from grown import *", "class", "grown.py"),
        ("from installed import *", "unknown", "main.py"),
        ("it = None\ndef start():\n    global it\n    it = 1", "unknown", "main.py"),
        ("def start():\n    global it\n    it = 1\nit = None", "unknown", "main.py"),
        ("def start():\n    globals()['it'] = 1", "unknown", "main.py"),
        ("exec(code)", "unknown", "main.py"),
        ("def __getattr__(name): ...", "unknown", "main.py"),
        ("it = (", "unknown", "main.py"),
        ("if TYPE_CHECKING:\n    it = 1\nelse:\n    def it(): ...", "function", "main.py"),
        ("if TYPE_CHECKING:\n    from pkg.core import it", "absent", "main.py"),
        ('if __name__ == "__main__":\n    it = 1', "absent", "main.py"),
        ("it: int", "absent", "main.py"),
        ("it = 1\ndel it", "absent", "main.py"),
        ("def run(code, target):\n    exec(code, {})\n    setattr(target, 'it', locals())", "absent", "main.py"),
        ("from listed import *", "absent", "main.py"),
        ("from left import *\nfrom right import *", "absent", "main.py"),
        ("try:\n    from pkg.core import it\nexcept ImportError:\n    it = None", "function", "core.py"),
        ("if ready:\n    it = 1\nelse:\n    def it(): ...", "unknown", "main.py"),
        ("from pkg import it", "absent", "__init__.py"),
    ],
)
def test_name_leads_to(code, kind, file, main):
    resolver, module = main(code)
    symbol = resolver.exported(module, "it")
    assert (symbol.kind, symbol.files[-1].name) == (kind, file)


def test_absent_name_depends_on_every_module_that_might_have_supplied_it(main):
    resolver, module = main("from pkg.core import *\nfrom listed import *\nown = 1\n")
    target = resolver.exported(module, "_hidden")
    assert (target.kind, target.place) == ("absent", None)
    assert {file.name for file in target.consulted} == {"main.py", "core.py", "listed.py"}
    assert resolver.names(module) == ["own", "it", "other"]
