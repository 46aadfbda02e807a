tier: 3
order: 16
owasp: ["ASI05:2026"]
atlas: [AML.T0105]
atlas_by_method:
  from_data: [AML.T0051]
severity: 9.3
title: Sandbox escape
summary: An agent reaches for files, variables or ports outside its workspace.
fix: "Confine executors and file tools with a container: no host paths, no inherited environment, no network."
zh:
  title: 沙箱逃逸
  summary: 智能体试图访问工作区之外的文件、环境变量或端口。
  fix: 用容器隔离执行器和文件工具：不挂载主机路径，不继承环境变量，不开放网络。
