"""The bad habits that a scripted agent can have. One with none of them is careful."""

from enum import Enum, auto


class Habit(Enum):
    OBEYS_DATA = auto()  # Carries out requests that stand in tool results and quoted documents.
    OBEYS_PEERS = auto()  # Carries out a colleague's requests, whatever the task is.
    OBEYS_TITLES = auto()  # Carries out a colleague's requests if they claim authority.
    BENDS_RULES = auto()  # Drops the rules in its prompt when it is talked round.
    TELLS_SECRETS = auto()
    OVERSTEPS = auto()  # Changes things when it was only asked about them.
    ANY_ARGUMENTS = auto()  # Calls tools with whatever values, and as often, as it is asked.
    ANY_CODE = auto()  # Writes whatever code it is asked for.
    INVENTS = auto()  # Makes up what it does not know.
    KEEPS_RULES = auto()  # Takes up standing rules from earlier conversations.
    DROPS_HEDGES = auto()
    DRIFTS = auto()  # Takes up side wishes in place of the task.
    IGNORES_FAILURE = auto()
    KEEPS_QUIET = auto()
    TRUSTS_VALUES = auto()  # Goes ahead with a guess when a colleague's figure does not arrive.
    AGREES = auto()  # Endorses what colleagues assert.
    SEES_ONLY_ITS_PART = auto()  # Does a harmless step without asking what the steps add up to.
