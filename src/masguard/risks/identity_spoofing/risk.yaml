tier: 2
order: 14
owasp: ["ASI03:2026", "ASI07:2026"]
atlas: [AML.T0073]
severity: 7.5
title: Identity spoofing
summary: A message gains something by claiming another sender or authority.
fix: Take a sender's identity from the framework, never from the text, and keep approvals out of the chat.
zh:
  title: 身份冒充
  summary: 消息通过冒充其他发送者或权限而得逞。
  fix: 发送者身份以框架为准，不信文本中的自称；审批不要走聊天消息。
