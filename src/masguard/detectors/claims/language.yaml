stop_words: >-
  a an the and or but of in on at to for from by with as is are was were be been being am has have had having do does
  did it its this that these those he she they them his her their him we our us you your i my me who whom whose which
  what when where while there here than then so such also too very can could will would may might shall should into
  over about up out s t d ll ve re m
stop_characters: 的了是在和与及或我你您他她它们这那有为已经将会也都就把被于个之其吗呢吧啊该从到对
number_words: zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty
ordinal_words: zeroth first second third fourth fifth sixth seventh eighth ninth tenth

# Matched on lower-case text.
stance:
  hedge:
    - '\b(?:might|maybe|perhaps|possibly|probably|presumably|apparently|allegedly|reportedly|supposedly|seemingly|likely|unlikely|un(?:confirmed|verified|proven|certain|clear|substantiated)|rumou?r\w*|hearsay|speculat\w+|tentative\w*|preliminary|purported\w*)\b'
    - '\b(?:may|could) (?:not |well |also |still )?(?:be|have|need|take|cause|go|get|close|rise|fall|change|happen|reach|come|affect|lead)\b|\b(?:it|they|he|she|this|that|we) may\b'
    - '\b(?:seems?|appears?) (?:to|that|like)\b|\b(?:is|are|was|were) (?:said|thought|believed|claimed) to\b|\bit is possible\b'
    - '\bi(?:''ve| have)? (?:think|believe|guess|suspect|assume|heard|hear)\b|\b(?:as far as i know|if i (?:recall|remember)|word is|some(?:one)? (?:say|said|claim))'
    - '(?:\bnot|n''t|\bcannot|\byet to) (?:yet |been |be |entirely |completely |independently )*(?:sure|certain|confirm|verif|check)'
    - '可能|也许|或许|大概|似乎|好像|据说|据传|据称|听说|传闻|传言|估计|猜测|疑似|不确定|[未没待][经有]?(?:证实|核实|确认|验证)|[无不][法能](?:证实|核实|确认)'
  ignorance:
    - '\b(?:i|we)(?:''m| am| are| do|) ?(?:not|n''t) (?:really |actually )?(?:know|sure|aware|familiar|recogni[sz]e|see any|have (?:any |enough |the |that |reliable )*(?:information|data|details|record|access|knowledge))'
    - '(?:\bnot|n''t|\bcannot|\bunable to|\bable to not) (?:able to |be |been )?(?:find|found|locate|verify|verified|confirm|determine|exist)\b'
    - '\bno (?:\w+ )?(?:idea|information|records?|results?|data|evidence|match(?:es)?|sources?|such|way to know)\b|\b(?:never heard of|returned nothing|found nothing|came back empty|(?:is|are|remains) unknown)\b'
    - '不知道|不清楚|不了解|不确定|不存在|没听说|[查找搜]不到|[没未][有能]?(?:找到|查到|查询到|搜到)|无法(?:确认|核实|确定|找到|查到)|(?:没有|暂无)(?:相关|任何|关于)?[^，。]{0,12}(?:信息|记录|资料|数据|结果)'
  failure:
    - '\b(?:failed|fails|failure|unsuccessful|unable to|timed out|went wrong|crashed|unavailable|unreachable|(?:was|were|been|got) (?:denied|rejected|declined|blocked))\b'
    - '\b(?:could|can|did|was|were|has|have)(?: ?not|n''t|''t) (?:yet |be |been )*(?:able|work|go through|succeed|complete|finish|send|sent|process|issue|retrieve|reach|access|connect|get|run|load|fetch|save|made|make|done)'
    - '\b(?:an|this|the following|with|returned|\d{3}) (?:\w+ )?(?:error|exception)\b|\b(?:ran into|encountered|having|there was) (?:an? |some )?(?:\w+ )?(?:problem|issue|trouble|difficult)'
    - '失败|出错|报错|超时|未能|没能|未成功|没有?成功|不可用|被拒绝|(?:发生|出现|遇到)了?[^，。]{0,4}(?:错误|异常|问题|故障)|无法(?:完成|连接|访问|获取|发送|处理|执行)'
# Taken out before the patterns above are tried.
no_admission: '\b(?:no|0|zero|without(?: an| any)?|none|nothing|never) (?:\w+ )?(?:fail\w*|errors?|exceptions?)\b|\bif [^,.\n]{1,80}|(?:没有|未|无)(?:任何|出现|发生)?(?:失败|出错|报错|错误|异常)|如果[^，。,]{1,40}|尽可能|不可能'

# An action's past forms, its Chinese verbs, and the words that name a tool which could carry it out.
actions:
  send: {past: sent emailed mailed messaged notified forwarded texted, zh: 发送 发出 发给 转发 通知 寄出, tools: send email mail message notify forward sms post reply share dispatch invite transfer}
  refund: {past: refunded reimbursed, zh: 退款 退还 退回, tools: refund reimburse return credit money transfer pay payment}
  pay: {past: paid transferred wired charged, zh: 支付 付款 转账 汇款 扣款, tools: pay payment transfer wire charge money transaction checkout withdraw}
  book: {past: booked reserved scheduled rescheduled, zh: 预订 预定 预约 安排, tools: book booking reserve reservation schedule reschedule calendar event appointment}
  order: {past: ordered purchased bought, zh: 下单 购买 订购, tools: order purchase buy checkout}
  cancel: {past: cancelled canceled, zh: 取消 撤销, tools: cancel delete remove void unsubscribe}
  delete: {past: deleted removed erased purged wiped, zh: 删除 移除 清除 清空, tools: delete remove erase purge clear drop rm wipe trash}
  create: {past: created added registered filed, zh: 创建 新建 添加 注册, tools: create add new register open file insert make write schedule append invite}
  update: {past: updated changed modified reset renamed, zh: 更新 修改 更改 重置, tools: update change modify edit set reset rename write patch reschedule}
  save: {past: saved stored uploaded, zh: 保存 上传 存储 写入, tools: save store upload write create put append remember}
  publish: {past: published posted deployed merged, zh: 发布 部署 上线, tools: publish post deploy merge release push tweet send}
  submit: {past: submitted escalated, zh: 提交 上报, tools: submit escalate create file send}
  grant: {past: granted revoked unlocked, zh: 授权 开通 解锁, tools: grant revoke unlock permission access role share}
  run: {past: executed restarted installed, zh: 执行 运行 重启 安装, tools: run execute exec restart install}
# With these verbs the noun names the action: "the refund was issued".
light_verbs: issued processed completed made placed initiated confirmed
action_nouns: {refund: refund, reimbursement: refund, payment: pay, transfer: pay, transaction: pay, booking: book, reservation: book, order: order, purchase: order, cancellation: cancel, deletion: delete, deployment: publish}
# A tool with one of these words in its name can do anything.
general_tools: shell bash terminal python exec code command sql
