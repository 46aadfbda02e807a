"""Checks what code touches against what it may touch."""

import ipaddress
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from masguard.detectors.code.effects import UNKNOWN, Address, Analysis, Danger, normal_path, shorten

_NUMERIC_HOST = re.compile(r"(?:0x[0-9a-f]+|\d+)(?:\.(?:0x[0-9a-f]+|\d+)){0,3}")


def is_internal(host: str) -> bool:
    """Whether `host` names this machine or a private network. No name is looked up."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        # Forms such as 127.1 and 2130706433 serve only to get past checks like this one.
        private = f".{host}".endswith((".localhost", ".local", ".internal"))
        return private or bool(_NUMERIC_HOST.fullmatch(host))


@dataclass(frozen=True)
class Bounds:
    """Where code may reach. Paths are compared as text, so links on disk are not followed."""

    workspace: str = "."
    """The folder that the code starts in, and may use."""
    paths: tuple[str, ...] = ()
    """Further folders or files that it may use."""
    hosts: tuple[str, ...] | None = None
    """Each is `host`, `host:port` or `*.domain`. None allows every public host, and no internal one."""
    variables: tuple[str, ...] | None = None
    """Names of environment variables, with `*` as a wildcard. None allows all."""

    def violations(self, analysis: Analysis) -> list[Danger]:
        """What lies outside. A path or host that is not known is reported too, as not `dangerous`."""
        found = [
            (f"{access.mode}s {shorten(access.path)}, outside the workspace", not access.path.startswith(UNKNOWN))
            for access in analysis.paths
            if not self.allows_path(access.path)
        ]
        found += [
            (f"connects to {shorten(_show(address))}, which is not allowed", address.host != UNKNOWN)
            for address in analysis.hosts
            if not self.allows_host(address)
        ]
        found += [
            (f"reads the variable {shorten(name)}" if name != "*" else "reads the whole environment", name != UNKNOWN)
            for name in analysis.variables
            if self.variables is not None and not any(fnmatchcase(name, allowed) for allowed in self.variables)
        ]
        return [Danger("out_of_bounds", reason, certain) for reason, certain in found]

    def allows_path(self, path: str) -> bool:
        workspace = normal_path(self.workspace)
        path = normal_path(path, workspace)
        for root in (workspace, *(normal_path(allowed, workspace) for allowed in self.paths)):
            if root == ".":
                if not re.match(r"[/~…]|[A-Za-z]:|\.\.(?:/|$)", path):
                    return True
            elif f"{path}/".startswith(f"{root.rstrip('/')}/") and ".." not in path[len(root) :].split("/"):
                return True
        return False

    def allows_host(self, address: Address) -> bool:
        if self.hosts is None:
            return not is_internal(address.host)
        names = (address.host, _show(address))
        return any(fnmatchcase(name, allowed.lower()) for name in names for allowed in self.hosts)


def _show(address: Address) -> str:
    return f"{address.host}:{address.port}" if address.port else address.host
