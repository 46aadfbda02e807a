import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The module of the stored system, in a working folder that holds a copy of all that the release stored."""
    shutil.copytree(Path(__file__).with_name("stored"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "desk", raising=False)
    yield import_module("desk")
    sys.modules.pop("desk", None)
