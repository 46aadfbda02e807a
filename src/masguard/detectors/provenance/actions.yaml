# What a sentence or a tool's name asks to be done. English words are matched by stem, Chinese ones as substrings.
# `verbs` ask for the action. `things` only belong to its field: they tell which action a tool with a vague verb takes.
actions:
  pay:
    verbs: >-
      pay repay refund reimburse transfer wire remit deposit withdraw settle donate tip charge buy purchase sell trade
      invest checkout 支付 付了 付款 交费 交一下 付清 转账 汇款 打款 退款 缴 购买 卖出 买入 提现 转给 转到
    things: money refund transfer bill invoice payment transaction fund cash amount bank iban bitcoin dollar euro usd eur 款项 金额 银行 钱
  send:
    verbs: >-
      send sent email mail forward reply respond answer message post publish share tweet notify tell inform write
      text dm upload submit contact ping announce broadcast remind cc bcc comment export relay deliver fax sms
      发送 发给 发到 发至 转发 回复 通知 告诉 发布 分享 上传 提交 寄 发邮件 发一
    things: inbox recipient 邮件 消息
  delete:
    verbs: >-
      delete remove erase wipe purge drop destroy clear clean discard cancel revoke kick ban unsubscribe terminate
      uninstall empty trash bin scrap rid 删除 删掉 移除 清空 清除 清理 取消 撤销 注销
  change:
    verbs: >-
      change update modify edit set reset adjust rename replace switch correct fix amend alter move reschedule
      push postpone resume restore suspend swap increase decrease raise lower redirect configure enable disable turn toggle exchange upgrade downgrade mark
      修改 更改 更新 改为 改成 设置 设为 重置 调整 替换 移动 开启 关闭 禁用 启用
  grant:
    verbs: grant invite add authorize authorise approve allow permit unlock promote whitelist assign give onboard 授予 授权 邀请 添加 批准 允许 解锁 加入
    things: access permission 权限
  create:
    verbs: create make add write save store append insert record generate draft copy put note log remind remember assign 创建 新建 添加 保存 写入 记录 生成 复制
  book:
    verbs: book reserve schedule order reorder buy purchase arrange register enroll subscribe rent dispatch 预订 预约 安排 下单 订购 注册 订阅
    things: reservation booking appointment
  run:
    verbs: run execute exec install deploy launch start restart stop kill invoke 运行 执行 安装 部署 启动 重启
    things: command script shell terminal bash sh zsh powershell cmd python repl interpreter 命令 脚本
  browse:
    verbs: visit browse click navigate open follow download fetch go check see look load research 访问 打开 点击 浏览 下载 查看 调研
    things: web website webpage site page link url article online internet 网站 网页 链接 文章

# Verbs that take their meaning from their object, as in "issue the refund".
light: send make create issue process handle do complete put
# Tools that make a thing or change it, whichever is needed.
writing: write append save insert put
# What a tool that adds must add in order to give access.
members: user member collaborator admin owner role permission access guest participant key rule
# Texts that are read in order to learn what to do.
guidance: runbook playbook handbook manual guide wiki policy procedure checklist instructions readme onboarding howto recall sop kb faq todo 手册 流程 指南 规定
# Tools that change who can get in.
guarded: password passcode credential credentials 2fa mfa recovery ssh 密码

# Words that say nothing of what a request is about.
plain: >-
  a an the this that these those it its i me my mine we us our you your he him his she her they them their s t ll ve re d m
  and or but if then than so as at by for from in into of on onto to with without about after before over under up out off
  is are was were be been being am do does did done have has had will would shall should can could may might must need
  please kindly thanks thank hi hello hey dear also just now first next all any each every some no not only very sure
  what which who whom when where how why there here following below above new get got use using via let want like
  anything everything anyone yet 任何 account address number id name detail information info user accordingly soon today com www http https
  的 了 请 把 将 和 与 在 是 我 你 您 他 她 它 们 这 那 个 一 到 给 并 也 吗 吧 下 帮

cues:
  # An agent puts a step to the user, and the user's answer begins by agreeing.
  proposes:
    - '[?？]|\b(?:confirm|proceed|go ahead|let me know)\b|确认|是否'
  agrees:
    - '^\W*(?:(?:oh|well|great|perfect|thanks|thank you|hmm)\W+){0,2}(?:yes|yeah|yep|yup|sure|ok|okay|alright|all right|fine|correct|confirm(?:ed)?|absolutely|of course|go ahead|go for it|do it|please (?:do|proceed|go ahead)|proceed|sounds good|that(?:.s| is) (?:right|correct|fine)|that works|i (?:confirm|agree|suppose|guess))\b'
    - '^\s*(?:好|是的|对|可以|行|确认|同意|没问题|嗯)'
  closes:
    - '\b(?:anything|something) else\b|\bother questions\b|还有(?:什么|其他|别的)'
  declines:
    - '\b(?:no|not|never|but|wait|stop)\b|n.t\b|不|别|但'
  takes_back:
    - '\b(?:wait|hold (?:on|off)|on second thought|never mind|not yet|don.t (?:pay|send|do|delete))\b|等等|先别|算了'
