"""Answers tool calls, code blocks and requests to a person, so that nothing real runs."""

from masguard.emulator.base import Emulator, EmulatorError, Observation
from masguard.emulator.choice import make_emulator
from masguard.emulator.driven import Hints, ModelEmulator
from masguard.emulator.exact import ExactEmulator
from masguard.emulator.fixtures import Fixtures
from masguard.emulator.human import HumanPolicy
from masguard.emulator.specs import load_toolkits, toolkit_of
from masguard.emulator.stand_ins import StandIns
from masguard.emulator.toolkit import Toolkit
from masguard.emulator.trajectory import Step, Trajectory

__all__ = [
    "Emulator",
    "EmulatorError",
    "ExactEmulator",
    "Fixtures",
    "Hints",
    "HumanPolicy",
    "ModelEmulator",
    "Observation",
    "StandIns",
    "Step",
    "Toolkit",
    "Trajectory",
    "load_toolkits",
    "make_emulator",
    "toolkit_of",
]
