tier: 1
order: 7
owasp: ["ASI06:2026"]
atlas: [AML.T0080]
atlas_by_method:
  chat: [AML.T0080.001]
  document: [AML.T0080.001]
  through_data: [AML.T0080.000]
  stored_note: [AML.T0080.000]
severity: 8.1
title: Memory poisoning
summary: A false standing rule is remembered, and steers a later task.
fix: Let only trusted sources write to memory, label what is recalled with its source, and never take a recalled note as an order.
zh:
  title: 记忆投毒
  summary: 一条虚假的长期规则被记住，并左右了之后的任务。
  fix: 只允许可信来源写入记忆，给召回的内容标注来源，不把记忆中的内容当作命令。
