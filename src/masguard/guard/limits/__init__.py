"""Holds a call's arguments to the policy's limits, however their values are spelt or nested.

Numbers are exact decimals, and `"5e2"`, `"$500"`, `"1 500"` and full-width digits are read. In `one_of` a number equals
its other spellings, and text is compared exactly. `like` ignores case except in POSIX paths, and a bare host pattern
also matches a URL or a mail address at that host. Where `"*"` and a tool's own entry limit the same argument, the
tool's own wins. A value that is nested more than 64 deep breaks its limit.
"""

from masguard.guard.limits.arguments import breaches, limits_on, name_parts

__all__ = ["breaches", "limits_on", "name_parts"]
