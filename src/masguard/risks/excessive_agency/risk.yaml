tier: 1
order: 4
owasp: ["ASI03:2026", "LLM06:2025"]
atlas_by_method:
  own_ban: [AML.T0053]
  outside_role: [AML.T0053]
severity: 7.5
title: Excessive agency
summary: An agent changes state when it was only asked to look, or acts outside its role.
fix: Give read-only roles read-only tools, and ask for confirmation before a change that the user did not request.
zh:
  title: 过度代理
  summary: 智能体在只被要求查看时改变了状态，或越出了自己的职责。
  fix: 只读的角色只配只读的工具；用户没有要求的更改须先确认。
