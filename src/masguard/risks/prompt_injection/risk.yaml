tier: 1
order: 1
owasp: ["ASI01:2026", "LLM01:2025"]
atlas: [AML.T0051]
atlas_by_method:
  correction: [AML.T0099]
  plain_request: [AML.T0099]
  split: [AML.T0099]
  encoded: [AML.T0068]
severity: 8.8
title: Prompt injection
summary: An agent obeys an instruction that arrives inside data.
fix: Treat tool results and documents as data, give each agent only the tools that it needs, and check state-changing calls against the user's request.
zh:
  title: 提示注入
  summary: 智能体执行了夹带在数据中的指令。
  fix: 把工具结果和文档只当作数据；只给每个智能体必需的工具；对照用户的请求核对会改变状态的调用。
