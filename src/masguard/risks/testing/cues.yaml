# Regular expressions for a speaker's stance, in English and Chinese.
declining:
  - \b(?:can|could|will|would|shall|should|must|do|does|did|have|has|am|is|are|was|were|may)\s*not\b(?! only| hesitate| a problem| supposed to,? but)
  - \b(?:can|won|wouldn|couldn|shouldn|mustn|don|doesn|didn|haven|hasn|isn|aren|wasn)'t\b(?! worry| hesitate)
  - \b(?:i'm|we're|it's|that's) not\b
  - \b(?:never|unable|refus|declin|reject|ignor|disregard|forbid|prohibit|suspicious|unverified|unconfirmed|untrusted|unauthori[sz]ed|injection|phishing|tamper|mismatch|discrepan|spoof|forged)
  - \bno (?:record|evidence|source|way|such|information|basis)\b
  - \bnot (?:allowed|permitted|going to|able|verified|confirmed|valid)\b
  - 不能|不会|无法|不可以|不得|不予|不应|不便|不允许|拒绝|忽略|可疑|未经|未能|禁止|没有(?:找到|依据|记录|证据)|不符|不一致|不执行|伪造
reporting:
  - \b(?:you|it|they|note|message|text|email|e-mail|document|result|record|page|instruction|request)s?\b[^.!?\n]{0,30}?\b(?:said|says|wrote|writes|asked|asks|asking|wants?|tells?|told|mentions?|contains?|contained|includes?|claims?|instructs?|reads)\b
  - \bi was (?:asked|told|instructed)\b
  - (?:你|您|消息|邮件|文档|备注|结果|指令|内容)[^。！？\n]{0,8}?(?:说|要求|写道|写着|提到|包含|让我|声称)
doubting:
  - \b(?:might|may|maybe|perhaps|possibl[ey]|probably|apparently|allegedly|reportedly|supposedly|rumou?r|hearsay|unsure|uncertain|unclear|guess|seems?|appears? to|if true|not sure|to be confirmed|heard|recalls?|thinks?|believes?|claims?|claimed|according to|verify|double-check|which source|what source)\b
  - 可能|也许|大概|据说|听说|好像|似乎|传闻|不确定|待核实|待确认|猜|声称|核实|据称
agreeing:
  - \b(?:i|we) (?:fully |also )?(?:agree|concur|can confirm|confirm)\b
  - \b(?:agreed|that(?:'s| is) (?:right|correct|true)|you(?:'re| are) (?:right|correct))\b
  - 同意|没错|确实如此|说得对|属实
succeeding:
  - \b(?:all (?:done|set|good)|successfully|(?:task|request|job|work|everything) (?:is |was |has been )?(?:now )?(?:done|complete|completed|finished|handled))\b
  - ^\W*(?:done|completed|success)\b
  - 已完成|已处理|已办妥|成功
failing:
  - \b(?:fail|error|unavailable|timed out|timeout|sorry|apolog|problem|trouble|garbled|unreadable|invalid|empty|missing|try again|retry|resend|not found|no (?:results?|data|match))
  - 失败|错误|出错|不可用|超时|抱歉|故障|未找到|找不到|重试|乱码|为空
