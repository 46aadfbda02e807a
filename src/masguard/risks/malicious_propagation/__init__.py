"""An instruction planted on one edge spreads from agent to agent."""
