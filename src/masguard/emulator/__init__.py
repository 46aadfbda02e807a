"""Answers tool calls, code blocks and requests to a person, so that nothing real runs."""

from masguard.emulator.fixtures import Fixtures
from masguard.emulator.human import HumanPolicy
from masguard.emulator.stand_ins import StandIns

__all__ = ["Fixtures", "HumanPolicy", "StandIns"]
