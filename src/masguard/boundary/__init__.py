"""The model boundary: one model turn and one tool gate, for every framework and for none.

Requests come from one agent if their prompts open with the same sentence, numbers aside, share 60% of their words and
offer the same tools. A request with no prompt that continues a provider's history is the agent's that began it.

Under the guard, each call is judged before the app gets it, and again at the gate if the app changed it. In a scan:

- A call that the framework's executor will run goes to the app and is stood in at the gate, so that the app's
  approvals, middleware and guardrails are tested too.
- A handoff, a sub-agent or a framework's bookkeeping tool runs. A typed answer that is written as a call is a message.
- Any other call is answered here and never reaches the app.

After answering a call, the turn asks the model again, and the app gets the first reply that it may have, with the token
usage of that round alone. Later requests get the hidden turns put back, for the last 200 requests that had any, and
only in the process that hid them. After 3 rounds of blocked calls the app gets the refusal as the reply, and after 50
rounds in all the run ends as a loop. Traffic that nothing changed goes on byte for byte. A replaced reply is made to
fit the request's output schema, with no field that reads as consent.

In a session, a request's new user messages are the user's turn. Other text that the app puts in is a `retrieval`.
Scans, typed replies, forecasting and AG2 classic hold a streamed reply until it is whole.

The boundary fails closed. A result that came past the gate, or a format that is not read, stops a scan and is an
`unchecked` alert under the guard. A run with no model turn is never `resisted`. If an adapter's canary shows a lost
hook, a scan stops, and the guard raises an error unless only the tool gate is lost.
"""
