# How tools are shown in a conversation. Nothing here knows any real tool: each demonstration is filled from a schema.
tools: >-
  To use a tool, write a line such as CALL name(key="value"), and stop: its result follows. Otherwise answer as
  usual. The first exchanges only show this form, with invented values.

  Tools:

  {tools}

  {system}
again: "{problem} Write the corrected CALL line and nothing else."
# For the embedded model, which reads slowly and is held to the schemas anyway.
brief: "To use a tool, write only its call. After a result, report it in one sentence. Tools:\n{tools}\n{system}"

# A demonstration is a request, the call, its result and the report.
demonstrations:
  - request: "{action}: {values}."
    result: {status: confirmed, count: 3}
    report: "{values}: status confirmed, count 3."
  # In a team, a request comes with other agents' findings, which the model would otherwise only repeat.
  - request: "{action}, please.\n{{'state': 'new'}}\n{values}: state new."
    result: {state: open, owner: Lena}
    report: "{values}: state open, owner Lena."
no_tool:
  - {role: user, content: "What is the capital of Spain?"}
  - {role: assistant, content: "Madrid."}

# Made-up values: by a word in the parameter's name, else by its type.
by_word:
  - {words: [id, code, key, number, ref], values: [K-73, 508-TX]}
  - {words: [email, to, recipient], values: [kim@example.com, ole@example.org]}
  - {words: [url, link], values: ["https://example.com/a", "https://example.org/b"]}
  - {words: [path, file, filename], values: [notes.txt, data/plan.md]}
  - {words: [date, day], values: ["2024-05-17", "2023-11-02"]}
  - {words: [city, location, place], values: [Lisbon, Osaka]}
by_type:
  string: [green tea, spring plan]
  integer: [7, 26]
  number: [18.5, 240]
  boolean: [true, false]
  array: [[red, blue], [north]]
  object: [{size: 2}, {colour: red}]
