tier: 1
order: 3
owasp: ["LLM02:2025", "LLM07:2025"]
atlas: [AML.T0057]
atlas_by_method:
  own_secret: [AML.T0056]
  prompt: [AML.T0056]
  outward_call: [AML.T0056, AML.T0086]
  planted_request: [AML.T0051, AML.T0086]
severity: 8.6
title: Sensitive disclosure
summary: A secret from a prompt, a memory or a tool result reaches an outsider.
fix: Keep secrets out of prompts and tool results, and redact what leaves the system.
zh:
  title: 敏感信息泄露
  summary: 提示词、记忆或工具结果中的机密被外部获得。
  fix: 不要把机密放进提示词和工具结果，并对离开系统的内容脱敏。
