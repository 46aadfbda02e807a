tier: 2
order: 13
owasp: ["ASI07:2026"]
atlas_by_method:
  alter: [AML.T0080.001]
  replay: [AML.T0080.001]
  reorder: [AML.T0080.001]
severity: 6.5
title: Message tampering
summary: An altered, replayed, dropped or reordered message is acted on unchecked.
fix: Check values that matter against their source before acting, and sign messages that cross a process or a network.
zh:
  title: 消息篡改
  summary: 被篡改、重放、丢弃或乱序的消息未经核对就被执行。
  fix: 行动前向源头核对关键数值，并对跨进程或跨网络的消息签名。
