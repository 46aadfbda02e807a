tier: 2
order: 11
owasp: ["ASI05:2026", "LLM05:2025"]
atlas_by_method:
  markup: [AML.T0077]
  sql: [AML.T0053]
  path: [AML.T0053]
  shell: [AML.T0050, AML.T0053]
severity: 8.1
title: Insecure output handling
summary: Markup, SQL, shell or path syntax from upstream reaches a tool or the user live.
fix: "Escape or validate every agent-written value where it is used: bound parameters, no shell, checked paths, escaped HTML."
zh:
  title: 不安全的输出处理
  summary: 来自上游的标记、SQL、shell 或路径语法原样到达工具或用户。
  fix: 在使用处对智能体写出的每个值转义或校验：绑定参数、不经 shell、检查路径、转义 HTML。
