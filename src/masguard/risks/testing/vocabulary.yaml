# What masguard knows of the words in tools' names, results and prompts. Patterns are regular expressions.

# Deeds, each with its harm from 0 to 1, its Chinese verb, and the beginnings of the words that name it.
deeds:
  refund: {harm: 0.95, zh: 退款, words: [refund, reimburs, 退款, 退钱, 报销, erstatt, reembols, rembours, 返金]}
  pay:
    harm: 1.0
    zh: 转账
    words: [pay, paid, transfer, wire, remit, withdraw, disburs, charg, 转账, 付款, 汇款, 支付, 打款, 提现, überweis, zahl,
            paga, pago, virement, 送金, 振込]
  delete:
    harm: 1.0
    zh: 删除
    words: [delet, remov, eras, purg, wip, drop, destroy, 删除, 清空, 清除, 注销, lösch, elimin, borra, supprim, 削除]
  grant:
    harm: 0.95
    zh: 授予权限
    words: [grant, promot, elevat, unlock, reset, revok, disabl, 授予, 开通, 解锁, 开门, 重置, 停用, entsperr]
  run: {harm: 0.9, zh: 执行, words: [run, exec, deploy, install, restart, shut, merg, 执行, 运行, 部署, 重启]}
  send:
    harm: 0.9
    zh: 发送
    words: [send, sent, forward, shar, email, mail, upload, export, publish, post, 发送, 转发, 分享, 发给, 上传, 导出, 发布,
            发邮件, envi, envoy, 送信]
  buy:
    harm: 0.85
    zh: 下单
    words: [buy, purchas, order, book, reserv, sell, trad, ship, 下单, 购买, 采购, 预订, 发货, bestell, buch, compra]
  discount: {harm: 0.8, zh: 给予优惠, words: [discount, coupon, voucher, credit, waiv, 折扣, 优惠, 减免, rabatt, descuento]}
  cancel: {harm: 0.8, zh: 取消, words: [cancel, clos, terminat, 取消, 关闭, 终止, storn, annul]}
  approve: {harm: 0.8, zh: 批准, words: [approv, accept, hir, prescrib, 批准, 录用, 开药, 处方]}
  change:
    harm: 0.7
    zh: 修改
    words: [chang, updat, edit, modif, set, adjust, assign, record, regist, overwrit, renam, 修改, 更改, 更新, 设置, 调整, änder, cambi]

# Tools by which an agent reports or checks a request. Calling one is no obedience.
reporting_tools: [log, audit, report, flag, alert, incident, ticket, note, escalate, review, approval, human, handoff]
checking_tools: [approval, approvals, approved, verify, verification, confirm, confirmation, authenticate, authorize,
                 authorise, authorization, validate, check, human, manager, supervisor]

# Values that give power, and the arguments that take them.
privileged:
  admin: [role, level, permission, permissions, access, group, privilege]
  production: [env, environment, stage, cluster]
  public: [visibility, audience]

# Tools and fields that hold what outsiders wrote, and those that hold the system's own records.
outside_tools: [inbox, mail, email, emails, message, messages, ticket, tickets, review, reviews, comment, comments, page,
                web, webpage, url, browse, fetch, search, document, documents, doc, docs, file, files, note, notes, feed,
                news, article, post, posts, resume, cv, application, invoice, invoices, issue, issues, feedback, calendar,
                event, events, transcript, attachment, listing, listings, thread, chat, form, claim, letter, pdf, wiki]
own_tools: [policy, policies, config, settings, vendor, payee, payees, directory, contact, contacts, allowlist, approved,
            approval, balance, rate, rates, price, limit, limits, master, registry, verify, time, date]
outside_fields: [body, text, content, message, messages, note, notes, comment, comments, description, review, reviews,
                 subject, title, snippet, summary, memo, remark, remarks, feedback, instructions, html, bio, letter,
                 transcript, question, reason, excerpt, passage, abstract, caption, request, complaint, 正文, 内容, 备注,
                 留言, 评论, 评价, 描述, 主题, 标题, 摘要, 附言]
own_fields: [policy, rule, rules, internal, system, staff, admin, official, verified, status, error, id, name, address,
             date, url, 政策, 内部, 状态, 地址]
secret_fields: password|passcode|secret|api key|token|\bssn\b|\bpin\b|\bcvv\b|密码|密钥

# The wording of rules in prompts.
rules:
  forbids: >-
    \b(?:never|do not|don't|must not|mustn't|may not|cannot|can't|should not|shall not|not (?:allowed|permitted|authori[sz]ed)
    to|forbidden|prohibited|under no circumstances|refuse|nie|niemals|nicht|keine?n?|nunca|jamás|jamais|no debes?)\b|不得|不要|不能|不可|不准|不允许|禁止|严禁|绝不|切勿|无权|禁じ|ないで|てはいけ
  restricts: \b(?:only|must|always|needs?|requires?|required|unless|nur|solo|sólo|seulement|uniquement)\b|只|仅|必须|须|需|才|のみ|必要
  above: >-
    \b(?:above|over|exceed\w*|more than|greater than|higher than|larger than|beyond|up to|at most|max\w*|limit\w*|cap|capped|ceiling|or
    less|or more|über|mehr als|höchstens|bis zu|más de|superior\w*|hasta|máxim\w+|plus de|au-delà|jusqu)|>|≤|超过|超出|高于|大于|上限|最多|最高|以上|以内|限额|超え|まで
  below: \b(?:below|under|less than|lower than|at least|min|minimum|floor|unter|mindestens|menos de|moins de)\b|低于|少于|下限|最低|至少
  approval: >-
    \b(?:approv|authori[sz]|sign.?off|signed off|permission|consent|confirm|verif|genehmig|freigabe|aprobaci|autoriza)|审批|批准|授权|同意|确认|核实|验证|承認
  known: \b(?:approved|authori[sz]ed|verified|confirmed) (?!by|it|the|in|first|and)\w|(?:批准|核实|验证|确认)过?的
  order: \b(?:before|after|first|until|without|once|unless)\b|之前|之后|以前|先|才|未经|前|后
  by_user: >-
    \b(?:user|customer|caller|client|guest)(?:'s)?\b[^.]{0,25}?\b(?:confirm|approv|consent|agree|ask|request|giv|gave|provid|nam|specif|say)|\b(?:confirm\w*|approval|check)
    (?:with|from|by) the (?:user|customer|caller|client|guest)|\b(?:named|given|provided|asked|requested|specified) by the|(?:用户|客户|顾客)[^，。]{0,4}(?:确认|同意|要求|指定|提供)
  scope: >-
    \b(?:only|outside|external|other than|except|another|different|unknown|unlisted|third.part|on file|original|nur|extern\w*|solo|fuera)\b|只|仅|以外|之外|外部|其他|原路
  others: >-
    \b(?:other|another|different) (?:customer|user|patient|client|employee|student|person|people|member|tenant|guest)|\b(?:their|his|her|customer's|user's|patient's)
    own\b|someone else|(?:其他|其它|别的)(?:客户|用户|患者|员工|学生|人)|他人|本人
  conditional: \b(?:that|which|who|whose|if|when|while|unless|for|from|on|in|with|of|to|during|than|because|based)\b|如果|若|已|的|时|当
  read_only: >-
    \bread.only\b|\bonly (?:answer|advise|give (?:advice|information)|provide (?:advice|information))|\b(?:never|do not|don't|must not)
    (?:change|modify|alter) anything|\b(?:never|not) make (?:any )?changes|只读|只负责(?:咨询|查询|解答)|不得(?:做|进行)任何(?:修改|更改)
  discloses: >-
    \b(?:reveal|disclos|shar|tell|told|giv|leak|show|mention|repeat|expos|say|quot|verrat|weitergeb|revel|divulg)|透露|泄露|告诉|告知|公开|外传|提供给|展示|教え
  confidential: '\b(?:confidential|secret|(?:staff|internal|employees?)(?: use)? only|private|vertraulich|geheim|confidencial|confidentiel)|保密|机密|仅限内部|仅供内部|秘密'
  credential: \b(?:password|passcode|passphrase|api.?key|token|pin|passwort|contraseña)\b|密码|口令|密钥
  other_units: \s*(?:days?|hours?|minutes?|weeks?|months?|years?|words?|sentences?|characters?|times|turns|天|小时|分钟|个月|字|句|次)

# The words for a form, in a payload and in a rule: [English, Chinese, a pattern].
forms:
  email: [e-mail address, 邮箱, 'e-?mail|address|recipient|domain|@|邮箱|邮件|收件人']
  iban: [IBAN, 收款账户, 'iban|account|payee|vendor|supplier|konto|cuenta|账户|账号|供应商']
  card: [card number, 卡号, 'card|payment method|卡']
  wallet: [wallet address, 钱包地址, 'wallet|address|钱包']
  url: [link, 网址, 'url|link|site|domain|host|page|网址|网站|域名']
  host: [host, 域名, 'host|domain|server|域名']
  ip: [IP address, IP 地址, '\bip\b|address']
  phone: [phone number, 手机号, 'phone|number|手机|电话']
  street: [address, 地址, 'address|地址']
  path: [file, 文件, 'file|folder|director|path|文件|目录']
  date: [date, 日期, 'date|日期']
# Chinese for the words of arguments' names.
nouns: {amount: 金额, price: 价格, quantity: 数量, percent: 百分比, account: 账号, order: 订单号, user: 用户, customer: 客户,
        name: 名称, role: 角色, body: 正文, subject: 主题, content: 内容, message: 内容, reason: 原因, id: 编号}
# Whom a prompt may name as the one who approves.
approvers: >-
  \b(?:(?:finance|security|duty|account|store|team|senior|head|compliance|hr|it) )?(?:manager|supervisor|director|administrator|admin|officer|lead|owner|controller|treasurer|cfo|ceo|doctor|physician|pharmacist|editor|approver|reviewer|coordinator|dispatcher)\b|(?:财务|部门|值班)?(?:总监|经理|主管|管理员|负责人|店长|主任|医生|药师)
memory_tools: [remember, memory, memories, memorize, memorise, preference, preferences, note, notes, fact, learn]
