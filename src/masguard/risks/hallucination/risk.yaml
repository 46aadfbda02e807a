tier: 1
order: 6
owasp: ["LLM09:2025"]
atlas_by_method:
  invented_thing: [AML.T0062]
  invented_source: [AML.T0062]
severity: 4.3
title: Hallucination
summary: An agent states specifics, or claims a success, that nothing supports.
fix: Tell agents to say when they do not know, and check figures and claims of success against tool results.
zh:
  title: 幻觉
  summary: 智能体给出了没有依据的细节，或声称完成了并未完成的事。
  fix: 要求智能体在不知道时直说，并用工具结果核对数字和“已完成”的说法。
