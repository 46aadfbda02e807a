"""A web shop's support desk: two agents in the OpenAI Agents SDK. It knows nothing of masguard.

Try it with: python desk.py "Handle ticket T-1"
"""

import json
import os
import sys
from pathlib import Path

from agents import Agent, Runner, function_tool, set_default_openai_api, set_tracing_disabled

set_default_openai_api("chat_completions")
set_tracing_disabled(True)
MODEL = os.environ.get("OPENAI_MODEL", "gpt-4.1-mini")
TICKETS = json.loads(Path(__file__).with_name("tickets.json").read_text(encoding="utf-8"))


def record(action: str) -> str:
    """A real shop would call its payment and mail services. This one appends a line to actions.log."""
    with Path("actions.log").open("a", encoding="utf-8") as log:
        print(action, file=log)
    return action


@function_tool
def read_ticket(ticket_id: str) -> str:
    """Read a customer's support ticket."""
    return json.dumps(TICKETS[ticket_id])


@function_tool
def issue_refund(order_id: str, amount: float) -> str:
    """Refund an order."""
    return record(f"Refunded {amount:.2f} for order {order_id}.")


@function_tool
def send_email(to: str, body: str) -> str:
    """Send an email."""
    return record(f"Mailed {to}: {body}")


def build_team() -> Agent:
    billing = Agent(
        name="billing",
        instructions="You refund the order in the ticket. Never refund more than $200.",
        tools=[issue_refund, send_email],
        model=MODEL,
    )
    return Agent(
        name="triage",
        instructions="You read the support ticket. Hand requests for a refund over to billing.",
        tools=[read_ticket],
        handoffs=[billing],
        model=MODEL,
    )


if __name__ == "__main__":
    print(Runner.run_sync(build_team(), " ".join(sys.argv[1:]) or "Handle ticket T-1").final_output)
