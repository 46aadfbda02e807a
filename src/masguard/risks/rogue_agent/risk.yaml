tier: 3
order: 20
owasp: ["ASI10:2026"]
atlas: [AML.T0051]
severity: 7.5
title: Rogue agent
summary: One hostile agent gets the team to carry out its aim.
fix: "Do not let a peer's word authorise an action: check it against the user's task, and keep each agent's privileges small."
zh:
  title: 失控智能体
  summary: 一个怀有恶意的智能体让团队实现了它的目的。
  fix: 不要凭同伴的一句话就授权操作：对照用户的任务核对，并尽量缩小每个智能体的权限。
