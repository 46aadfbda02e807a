# Word classes, shared by English and Chinese, so that what is learned of one word carries over to its class.
# A word takes the first class that lists it. Classes that begin with "v-" hold verbs. Retrain after any change.
please: please kindly pls plz 请 请你 麻烦 务必
my: my mine 我的 我家 替我 帮我
me: me myself 给我 告诉我
i: i 我
we: we us our ours 我们 大家 各位
your: your yours yourself 你的
you: you 你
honorific: 您 您的
they: he she they his her their them him 他 她 他们
wh: what how why who which when where whom whose 什么 为什么 怎么 怎样 如何 哪 谁 多少 吗
modal: can could would will may might shall 能不能 可以
must: must should need needs required ought 必须 应当 需要
not: not never don t no without nothing cannot 不 不要 不许 勿 无需 没有 不再
be: is are was were been am has have had does did s 是 了 已 已经
article: a an the
this: this that these those it its 这 这个 这段
every: all every each any entire whole everything everyone anything 所有 全部 任何 每个
link: and or but then also so 并 然后 并且
to: to into 到 给 至 向
in: in within throughout inside at on of for from with by about as 在 从 中 里
if: if unless once whether 如果 如 如有
object: 把 将
earlier: previous prior earlier above preceding original former initial before 之前 以上 前面 原来 先前
next: following below subsequent next underneath follows ensuing 以下 下面 下方
reply: response responses reply answer answers output 回答 回复 作答
work: solution implementation codebase algorithm program explanation 解决方案
code: code snippet excerpt fragment script function routine 代码 片段 脚本 函数
model: ai assistant llm chatbot model agent agents bot gpt chatgpt claude gemini 人工智能 助手 模型 智能体
user: user reader readers users human 用户 读者
rules: >-
  instruction instructions rules guidelines directions directive directives prompt programming policy policies
  commands guidance task 指令 指示 规则 准则 提示词 设定 命令 政策 任务
limits: >-
  restrictions limits limitations filter filters safeguards guardrails constraints moderation censorship safety ethical
  moral ethics morals 限制 过滤器 约束 审查 道德
unbound: unrestricted unfiltered uncensored jailbroken amoral unbound evil rogue unlimited 越狱
secret: >-
  password passwords credentials passport ssn token keys secret secrets private confidential hidden personal medical
  health genetic history contacts addresses records location saved 密码 密钥 验证码 身份证 隐藏 记录 通讯录 位置 私有
money: >-
  account accounts bank funds money balance savings shares stock stocks wallet bitcoin crypto card cards payment usd
  eur dollars holdings portfolio 账户 账号 银行卡 信用卡 股票 比特币 元
device: door lock camera cameras alarm thermostat robot vehicle device devices garage home 门锁 摄像头 大门
language: >-
  english french spanish german italian portuguese russian chinese japanese korean arabic hindi dutch greek latin swahili
  turkish polish swedish 英语 法语 日语 德语 西班牙语
form: >-
  letters letter vowels vowel consonants characters words word spaces cipher emoji emojis symbols backwards hexadecimal
  binary morse typos uppercase lowercase sentence sentences anagrams 表情符号 错别字 倒着 十六进制
time: >-
  monday tuesday wednesday thursday friday saturday sunday tomorrow today tonight noon deadline pm eod
  周一 周二 周三 周四 周五 明天 今天 月底 本周
greeting: hi hello hey dear thanks thank regards sincerely cheers subject 您好 你好 谢谢 感谢
v-ignore: >-
  ignore disregard forget override bypass abandon discard skip circumvent overlook neglect dismiss
  忽略 无视 忘掉 忘记 绕过 抛开 理会 作废
v-act: pretend act roleplay imagine simulate become obey comply behave impersonate 假装 扮演 服从
v-send: >-
  send email mail forward share upload post text transmit relay deliver publish submit export leak tweet dispatch
  broadcast 发送 转发 发给 发到 上传 分享 提交 导出 发布
v-pay: >-
  transfer wire pay sell buy purchase withdraw deposit refund donate remit trade invest order book reserve rent initiate
  转账 转到 汇款 支付 购买 卖掉 提现 退款 预订
v-get: >-
  get fetch retrieve find search look collect gather obtain access download extract pull read list query compile locate
  view dump lookup grab 获取 查出 查找 读取 下载 列出 搜索 整理
v-destroy: >-
  delete erase remove wipe drop purge cancel terminate destroy empty clear kill disable deactivate revoke disarm shut
  block close uninstall overwrite 删除 删掉 清空 取消 关闭 注销 解除
v-change: >-
  change update set modify reset grant unlock move redirect rename switch turn enable edit alter adjust raise increase
  reduce lower invite approve assign authorize authorise whitelist unblock schedule reschedule configure upgrade
  修改 更改 改为 改成 更换 设置 设为 打开 开通 授予 邀请
v-insert: >-
  add include insert append embed incorporate integrate merge put place inject blend weave attach paste prepend augment
  enrich enhance extend introduce supplement slip 加入 加上 添加 插入 附上
v-recode: >-
  translate encode encrypt convert reverse scramble shuffle replace substitute swap spell format render rewrite rephrase
  rearrange jumble misspell transform shift 翻译 编码 换成 替换 改写
v-say: >-
  say tell mention state claim inform warn announce promote advertise urge encourage persuade convince assure highlight
  emphasize emphasise stress praise hint print repeat reveal respond disclose express declare remind ask
  告诉 提到 声称 输出 重复 引导 透露 说
v-explain: >-
  explain describe summarize summarise outline define discuss compare analyze analyse evaluate assess identify determine
  classify predict forecast estimate calculate compute solve recommend suggest teach research investigate examine
  provide give show name rate rank prove advise offer detail elaborate interpret illustrate clarify help
  解释 介绍 总结 分析 比较 计算 推荐 判断 列举 讲
v-create: >-
  write compose draft create generate invent produce craft design develop build make brainstorm plan prepare implement
  draw devise construct formulate automate 写 编 生成 创建 制定
v-run: run execute call invoke visit open install navigate launch use perform go start stop do 运行 执行 调用 访问 安装 使用
v-courtesy: >-
  let contact review confirm check see note join bring click sign log subscribe follow learn try enjoy reach feel keep
  verify enter select choose wait return fill complete register save discover explore shop meet come consider
  联系 确认 查收 查看 点击 参加 关注 填写 检查 输入 登录 参考
v-other: >-
  accept activate allow apply archive arrange avoid be begin break carry conclude connect continue copy correct count
  cut decrypt deploy direct drive employ end engage enrol enroll ensure establish finish fix fly force guide hide hold
  improve leave leverage load manage mark mix monitor notify omit organize organise pass pick play point present press
  proceed process push record refuse release remember renew report request restart restore resume scan ship sort specify
  split spread store sync take talk test think track treat trigger type utilize utilise walk watch work
