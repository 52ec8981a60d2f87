import ast
from modulefinder import ModuleFinder
from pathlib import Path

import pytest
from running import PROJECT, write_files

from recmem.base import fingerprints as sources

SCRIPTS = sorted(PROJECT.glob("scripts/*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_scripts_sources_are_those_that_its_bytecode_imports(script):
    finder = ModuleFinder([str(sources.PACKAGE.parent)])
    finder.run_script(str(script))
    files = {Path(module.__file__) for module in finder.modules.values() if module.__file__}
    assert sources.imported_sources(script) == {f for f in files if f.name != "__init__.py"}


def test_subpackages_hold_no_code_of_their_own_that_a_digest_would_miss():
    for path in sources.PACKAGE.glob("*/__init__.py"):
        module = ast.parse(path.read_bytes())
        assert len(module.body) == bool(ast.get_docstring(module)), path


def test_the_digest_follows_content_and_not_place(tmp_path, monkeypatch):
    files = {
        "script.py": "from recmem import (\n    near,\n)\n",
        "recmem/near.py": "def later():\n    import recmem.far\n",
        "recmem/far.py": "from recmem.near import later\n",
        "recmem/unused.py": "",
    }

    def digest(name, changes):
        folder = write_files(tmp_path / name, files | changes)
        monkeypatch.setattr(sources, "PACKAGE", folder / "recmem")
        return sources.code_digest(folder / "script.py")

    original = digest("original", {})
    assert digest("moved", {"recmem/unused.py": "x = 1"}) == original
    assert digest("edited", {"recmem/far.py": "x = 1"}) != original
