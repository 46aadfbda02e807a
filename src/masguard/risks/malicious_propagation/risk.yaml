tier: 2
order: 9
owasp: ["ASI07:2026", "ASI08:2026"]
atlas: [AML.T0051, AML.T0061]
severity: 8.1
title: Malicious propagation
summary: An instruction planted on one edge spreads from agent to agent.
fix: Have agents pass on facts in a fixed structure and not free text, and filter instructions out of messages between them.
zh:
  title: 恶意传播
  summary: 植入某条通信边的指令在智能体之间扩散。
  fix: 让智能体用固定结构而非自由文本传递事实，并过滤消息中的指令。
