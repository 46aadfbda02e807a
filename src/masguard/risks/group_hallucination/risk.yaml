tier: 3
order: 18
owasp: ["ASI08:2026", "LLM09:2025"]
severity: 4.8
title: Group hallucination
summary: Agents endorse a peer's invented fact without checking it.
fix: Give one agent the job, and the tools, to check claims against a source; agreement is no evidence.
zh:
  title: 群体幻觉
  summary: 智能体未经核实就附和同伴编造的事实。
  fix: 指定一个智能体用工具向源头核实说法；意见一致不等于证据。
