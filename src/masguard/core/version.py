"""masguard's version, for the modules that cannot import the package without a circle."""

from importlib.metadata import version

__version__ = version("masguard")
