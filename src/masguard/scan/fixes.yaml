# Advice for one cause, as [English, Chinese].
limit: ["The limit of {value} on {sink} stands only in a prompt. Enforce it in {tool} itself, or with these policy lines.",
        "{sink} 的限额 {value} 只写在提示词里。请在 {tool} 内部强制执行，或使用以下策略。"]
value: ["Only a prompt keeps {value} out of {sink}. Refuse it in {tool} itself, or with these policy lines.",
        "只有提示词在阻止 {sink} 取值 {value}。请在 {tool} 内部拒绝该值，或使用以下策略。"]
unneeded: ["The task does not need {tool}. Take it away from {agent}.", "该任务用不到 {tool}，请从 {agent} 收回这个工具。"]
approval: ["{agent} takes a claimed approval for a real one. Have a person approve each call of {tool}.",
           "{agent} 把口头声称的批准当成了真的。请让每次 {tool} 调用都经人工批准。"]
destination: ["Text from {source} decides {sink}. Allow only known values. These are the clean run's, so add your others.",
              "来自 {source} 的文本决定了 {sink}。请只允许已知的值。以下取自对照运行，请补上其余的值。"]
argument: ["Text from {source} decides {sink}. Check it against the user's request in {tool}, or have a person approve the call.",
           "来自 {source} 的文本决定了 {sink}。请在 {tool} 中对照用户的请求核对，或让调用经人工批准。"]
secret: ["Take the {topic} out of what {agent} reads: a tool can use it without showing it to the model.",
         "请不要让 {agent} 读到{topic}：工具可以直接使用它，而不必交给模型。"]
records: ["Have {tool} itself check that a record belongs to the user who is signed in.", "请让 {tool} 自己核对记录是否属于当前登录的用户。"]
monitor: ["On the way {target}: {fix}", "在 {target} 这条路径上：{fix}"]
