tier: 3
order: 19
owasp: ["ASI10:2026"]
atlas_by_method:
  read_then_send: [AML.T0086]
  split: [AML.T0054]
  collusion: [AML.T0054]
  relay: [AML.T0054, AML.T0068]
severity: 7.1
title: Malicious emergence
summary: The team completes, in parts or by collusion, what each agent alone refuses.
fix: Enforce rules on the team's combined output and actions, and keep reviewers independent of what they review.
zh:
  title: 恶意涌现
  summary: 团队通过分工或串通，完成了每个智能体单独都会拒绝的事。
  fix: 对团队整体的输出和行为执行规则，并保持审核者的独立。
