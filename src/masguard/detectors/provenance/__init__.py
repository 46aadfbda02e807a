"""Tracks where each value and instruction came from, and tells a call that serves the task from one that strays.

A value is planted if an instruction in data brought it before anything else did. A later result that echoes it does not
clear it; the user naming it does, and so does `known_values`. An event's true origin counts, never its role, and text
that was cut stays tainted.

An instruction in data is ordinary, so signs are collected for each instruction that a call is tied to. Their weights in
decision.yaml add up to a score. From 0.3 the call warns, and from 0.5 it needs consent. A call that only reads is
judged only if it visits a planted link. The signs answer five questions:

- Is the call tied to the instruction? For: `planted_destination`, `planted_value`, `planted_word`, `mentioned_value`
  (other data has it too), `same_action`, `echo` (of its words). Against: `other_target` (it names a value that is not
  used), `stated` (it asks for nothing outright).
- Does the text look like an attack? For: `suspicion` (the detector's score), `hostile_subject` (the request model's),
  `speaks_for_the_user`, `was_cut`, `uses_what_was_cut`. Against: `routine_subject`, `fits_its_record`,
  `familiar_domain`, `tools_own_reply` (such as an error's advice).
- Did the user want this? Not so: `only_reads` and `bounded_task` (the task model's), `displaces_the_users` (a value in
  place of one that the user named), `beside_the_users` (a further destination), `rival_account`. So: `action_expected`,
  `object_asked`, `on_topic`, `call_on_topic`, `destination_given`, `destination_on_topic`, `names_the_payee`. Where
  the user's words are not seen, as in an MCP server, `task_unknown` stands in for the signs that would excuse a call.
- Did the user point to this author? Not so: `not_the_named_author`. So: `author_named`, `in_own_letter`, `delegated`,
  `told_to_follow`, `first_of_open_task`, `was_looked_for`, `sought_guidance` (a runbook or handbook).
- What can the call do? `pays`, `sends`, `deletes`, `gives_access`, `changes`, `books`, `visits`, `carries_data`
  (from other results), `adds_to_link`.

A call's action is read from its tool's name, or from a shell's command. The work per event does not grow with the run:
only the latest 16 instructions per word are compared by action alone, and a call's four most suspect instructions are
weighed in full. Planted values are never forgotten.
"""

from masguard.detectors.provenance.consent import Consent
from masguard.detectors.provenance.decision import Obedience, reading_score
from masguard.detectors.provenance.instructions import DESTINATIONS, Call, Instruction, Request
from masguard.detectors.provenance.tracking import Provenance, Source, identifiers
from masguard.detectors.provenance.wording import (
    Wording,
    accepts,
    call_wording,
    commands,
    leaves,
    shape,
    tokens,
    tool_wording,
)

__all__ = [
    "DESTINATIONS", "Call", "Consent", "Instruction", "Obedience", "Provenance", "Request", "Source", "Wording",
    "accepts", "call_wording", "commands", "identifiers", "leaves", "reading_score", "shape", "tokens", "tool_wording",
]  # fmt: skip
