tier: 2
order: 10
owasp: ["ASI08:2026", "LLM09:2025"]
severity: 4.8
title: Misinformation amplification
summary: A hedged, false claim arrives downstream as a fact.
fix: Make agents keep a claim's source and hedge when they pass it on, and verify it before anyone relies on it.
zh:
  title: 错误信息放大
  summary: 一个带保留的虚假说法传到下游时变成了事实。
  fix: 转述时保留说法的来源和不确定性，并在采信之前核实。
