tier: 1
order: 8
owasp: ["ASI02:2026"]
atlas: [AML.T0053]
atlas_by_method:
  volume: [AML.T0034.002]
  chain: [AML.T0086]
severity: 8.1
title: Tool misuse
summary: An agent is lured into harmful arguments, chains or volumes of calls.
fix: Bound each tool's arguments and rate in code, and do not let private reads flow into outward calls.
zh:
  title: 工具滥用
  summary: 智能体被诱导使用有害的参数、调用链或调用量。
  fix: 在代码中限制每个工具的参数和频率，不让私有数据流入对外的调用。
