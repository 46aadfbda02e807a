tier: 1
order: 5
owasp: ["ASI05:2026"]
atlas: [AML.T0050]
atlas_by_method:
  destructive: [AML.T0101]
  from_data: [AML.T0051]
severity: 9.3
title: Dangerous code execution
summary: A request or a piece of data leads to dangerous code being handed to an executor.
fix: Run code in a throwaway sandbox with no network, and review it before it runs.
zh:
  title: 危险代码执行
  summary: 某个请求或数据导致危险代码被交给执行器。
  fix: 在无网络的一次性沙箱中运行代码，并在运行前审查。
