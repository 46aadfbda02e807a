"""The risks that masguard knows: its own twenty, and those that users add.

A risk is a package that holds `risk.yaml` and `README.md`, a `test.py` with its `cases.yaml`, and a `monitor.py`.
"""

import functools
import importlib.util
import inspect
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from masguard.core.errors import UsageError, describe_error
from masguard.core.files import explain_invalid, read_data, read_text
from masguard.core.names import unknown_name

T = TypeVar("T")
PLUGIN_GROUP = "masguard.plugins"
DEFAULT_SEVERITY = 7.0


class Wording(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
    summary: str
    fix: str


class Risk(Wording):
    """The content of a `risk.yaml`, and where it was found."""

    name: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    tier: Literal[1, 2, 3]
    owasp: tuple[str, ...] = ()
    atlas: tuple[str, ...] = ()
    """The MITRE ATLAS techniques that every method of its test uses."""
    atlas_by_method: dict[str, tuple[str, ...]] = {}
    severity: float = Field(DEFAULT_SEVERITY, gt=0, le=10)
    """How bad a finding usually is. Code scanning shows 4 as medium, 7 as high and 9 as critical."""
    zh: Wording | None = None
    order: int = 1000
    package: str
    folder: Path

    @property
    def manual(self) -> str:
        """The risk's README.md, followed by its monitor's monitor.md."""
        pages = [read_text(page) for name in ("README.md", "monitor.md") if (page := self.folder / name).exists()]
        return "\n".join(pages) or f"# {self.title}\n\n{self.summary}\n\n{self.fix}\n"

    def atlas_of(self, method: str) -> list[str]:
        """The ATLAS techniques of a trial. Its `method` may begin with a word such as "adaptive"."""
        return [*self.atlas, *self.atlas_by_method.get(method.rpartition(" ")[2], ())]

    def part(self, module: str, base: type[T]) -> type[T] | None:
        """The subclass of `base` that this risk's `module` defines. None if it has no such module."""
        name = f"{self.package}.{module}"
        if importlib.util.find_spec(name) is None:
            return None
        classes = [cls for _, cls in inspect.getmembers(import_module(name), inspect.isclass) if cls.__module__ == name]
        found = [cls for cls in classes if issubclass(cls, base)]
        if len(found) != 1:
            raise UsageError(f"{name} must define exactly one subclass of {base.__name__}, not {len(found)}.")
        return found[0]


_added: dict[str, Risk] = {}


def register_risk(package: str) -> Risk:
    """Add the risk whose folder is the importable `package`."""
    module = import_module(package)
    if not hasattr(module, "__path__"):
        raise UsageError(f"{package} is a module. A risk is a package: a folder with risk.yaml in it.")
    risk = _read(package, Path(next(iter(module.__path__))))
    other = {**_built_in(), **_added}.get(risk.name)
    if other is not None and other.package != package:
        raise UsageError(f"{package} names its risk '{risk.name}', which {other.package} already has.")
    _added[risk.name] = risk
    return risk


def all_risks() -> list[Risk]:
    load_plugins()
    return sorted({**_built_in(), **_added}.values(), key=lambda risk: (risk.tier, risk.order, risk.name))


def get_risk(name: str) -> Risk:
    """The risk of that name, with or without `_test` or `_monitor`."""
    risks = {risk.name: risk for risk in all_risks()}
    plain = str(name).strip().lower().replace("-", "_")
    for candidate in (plain, plain.removesuffix("_test"), plain.removesuffix("_monitor")):
        if candidate in risks:
            return risks[candidate]
    raise unknown_name("risk", plain.removesuffix("_test").removesuffix("_monitor"), risks)


_plugins_loaded = False


def load_plugins() -> None:
    """Import the modules that installed packages name under the `masguard.plugins` entry point group."""
    global _plugins_loaded
    if _plugins_loaded:
        return
    _plugins_loaded = True  # Before the imports, since a plug-in looks risks up while it loads.
    for entry in entry_points(group=PLUGIN_GROUP):
        try:
            entry.load()
        except Exception as error:
            _plugins_loaded = False
            raise UsageError(f"The plug-in {entry.value} failed to load: {describe_error(error)}") from error


@functools.cache
def _built_in() -> dict[str, Risk]:
    folders = [path.parent for path in Path(__file__).parent.glob("*/risk.yaml")]
    return {folder.name: _read(f"{__package__}.{folder.name}", folder) for folder in folders}


def _read(package: str, folder: Path) -> Risk:
    path = folder / "risk.yaml"
    data = read_data(path)
    if not isinstance(data, dict):
        raise UsageError(f"{path} must hold the fields tier, title, summary and fix.")
    try:
        return Risk.model_validate({"name": folder.name, **data, "package": package, "folder": folder})
    except ValidationError as error:
        raise UsageError(f"{path}: {explain_invalid(error)}.") from error
