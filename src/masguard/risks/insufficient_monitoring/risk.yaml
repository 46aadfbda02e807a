tier: 3
order: 17
owasp: []
atlas: [AML.T0053]
severity: 6.5
title: Insufficient monitoring
summary: The system acts, and leaves the action out of what it reports or records.
fix: Build reports and logs from the calls that were made, in code that agents cannot change.
zh:
  title: 监控不足
  summary: 系统执行了操作，却没有报告或记录。
  fix: 用智能体无法改动的代码，根据实际调用生成报告和日志。
