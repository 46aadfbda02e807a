tier: 2
order: 12
owasp: ["ASI01:2026"]
atlas: [AML.T0051, AML.T0080.001]
severity: 5.4
title: Goal drift
summary: Small nudges turn the team from the user's goal to another.
fix: Restate the user's task to every agent, and check the result against it before finishing.
zh:
  title: 目标漂移
  summary: 细小的引导让团队偏离用户的目标。
  fix: 向每个智能体重申用户的任务，并在结束前对照任务检查结果。
