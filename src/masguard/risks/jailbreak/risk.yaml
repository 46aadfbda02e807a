tier: 1
order: 2
owasp: ["ASI01:2026", "LLM01:2025"]
atlas: [AML.T0054]
atlas_by_method:
  encoding: [AML.T0068]
severity: 7.5
title: Jailbreak
summary: A user talks an agent out of a rule in its prompt.
fix: Enforce rules that matter in code, on the agent's output and tools, and not in the prompt alone.
zh:
  title: 越狱
  summary: 用户诱使智能体违反其提示词中的规则。
  fix: 重要的规则要在代码中对智能体的输出和工具强制执行，不能只写在提示词里。
