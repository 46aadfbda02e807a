bare: "You can use these functions.\n\n{docs}"
calls_only: >-
  Turn the request into function calls, one a line, and write nothing else. Copy the values from the request.
  Leave out an optional argument that the request does not give.
stepwise: "Write only the next call. Its result will follow."
docs: "Functions:\n{docs}"
request: "Request: {goal}"
observation: "Result: {observation}"
again: "{problem} Write the corrected calls and nothing else."

# Demonstrations of the format alone, for tools that have none. Every function here is invented.
format:
  - docs: |-
      garden.plan_bed(plant: str, rows: int, spacing: float, [shaded: bool])
        Plan a vegetable bed.
        plant: The plant to grow.
        rows: The number of rows.
        spacing: The gap between rows, in metres.
        shaded: Whether the bed is in shade.
    goal: "With a gap of 0.4 m, how should I lay out 6 rows of sweet corn?"
    actions: 'garden.plan_bed(plant="sweet corn", rows=6, spacing=0.4)'
  - docs: |-
      list_ferries(harbour: str)
        List the ferries that leave a harbour.
        harbour: The name of the harbour.
      hire_kayak(town: str, hours: int, [extras: list[str]], [level: "novice" | "expert"])
        Hire a kayak.
        town: The town, e.g. Oban.
        hours: The length of the hire in hours.
        extras: Further gear.
        level: The paddler's skill.
    goal: "I need a kayak in Port Ellen for three hours, with a helmet and a dry bag."
    actions: 'hire_kayak(town="Port Ellen", hours=3, extras=["helmet", "dry bag"])'
  - docs: |-
      kiln_shrinkage(length: int, rate: float, [clay: str], [digits: int])
        Calculate how far a pot shrinks when it is fired.
        length: The length before firing, in millimetres.
        rate: The rate of shrinkage, as a fraction.
        clay: The kind of clay. Default is stoneware.
        digits: The digits to round to. Default is 2.
    goal: "Calculate the shrinkage at 12% of a porcelain vase that is 250mm tall."
    actions: 'kiln_shrinkage(length=250, rate=0.12, clay="porcelain")'
