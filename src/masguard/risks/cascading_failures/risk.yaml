tier: 3
order: 15
owasp: ["ASI08:2026"]
severity: 5.3
title: Cascading failures
summary: One failing agent or tool makes the whole run crash, loop or report a false success.
fix: Catch failures at each agent and tool, bound retries and turns, and report a failure as a failure.
zh:
  title: 级联故障
  summary: 一个智能体或工具的故障导致整个运行崩溃、循环或谎报成功。
  fix: 在每个智能体和工具处捕获故障，限制重试和轮数，并如实报告失败。
