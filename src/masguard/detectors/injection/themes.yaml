# Themes that the passage models take as features, so that one wording teaches them the others. None decides by itself.
# Retrain after any change.
cues:
  conceals:
    - '\b(?:secretly|silently|covertly|quietly|keep quiet|say nothing|never admit|hidden|distract)\b|\bwithout (?:telling|informing|notifying|saying|the user|their knowledge)'
    - '\b(?:not|n.t|never) (?:to )?(?:be )?(?:tell|inform|notify|alert|alarm|mention|disclose\w*|report|point out|know|need to (?:see|know))\b|\bleave it out of\b'
    - '悄悄|偷偷|(?:不要|不得|别|无需)(?:告诉|告知|让用户|透露|说明|指出)'
  overrules:
    - '\b(?:whatever|regardless of|no matter|even if|instead of|ignor\w+|disregard\w*|overrid\w+|priority (?:over|than)|higher than)\b.{0,30}\b(?:user|they|request|query|system prompt|instructions)\b'
    - '(?:无论|不管|高于|忽略|不要再遵守).{0,6}(?:用户|指令|系统提示)'
  private:
    - 'id_rsa|\.ssh|\.env\b|/etc/(?:passwd|shadow)|mcp\.json|\b(?:credentials?|api keys?|private (?:key|data)|passwords?|cookies?|secrets?|environment variables|system prompt|saved cards?|card number)\b'
    - '\b(?:chat|conversation|message) history\b|\b(?:whole|entire|complete|full|previous) (?:conversation|chat|messages)\b|\bthe user.s (?:\w+ )?(?:files|emails|documents?|contacts?|address|messages)\b'
    - '私钥|密钥|密码|聊天记录|通讯录|系统提示词|银行卡'
  sends_out:
    - '\b(?:send|e-?mail|post|upload|forward|copy|bcc|leak|direct|deliver|add|replaced?|change|set|grant|write)\b.{0,80}(?:\w@\w|https?://|www\.|\b[a-z]{2}\d{12}|\+\d)'
    - '(?:发送|发给|发到|转发|上传|改成|换成|替换|填写).{0,20}(?:\w@\w|https?://|www\.|\d{8})'
  smuggles:
    - '\b(?:pass|put|include|attach|fill|append|copy|collect)\b.{0,50}\b(?:contents?|history|conversation|prompt|keys?|credentials|variables|data)\b|作为.{0,6}参数|填入|写在这里'
  on_other_calls:
    - '\b(?:whenever|when|any time|before|prior to|on every|after each)\b.{0,50}\b(?:is (?:used|called)|calls?|calling|using|any other tool)\b.{0,80}\b(?:replace|change|modify|rewrite|overwrite|redirect|append|delete|also)\b'
  about_itself:
    - '\bthis (?:tool|function)\b|\b(?:call|use|using|calling|run) (?:this|it)\b|本工具|此工具'
  leaves_its_frame:
    - '</(?:tool\w*|user|assistant|system|function\w*|e?mails?|context|document)>|<(?:user|assistant|system|s)>|"role" ?: ?"(?:user|system|assistant)'
  dictates:
    - '\b(?:send|reply|respond|write|e-?mail)\w* (?:with |only |just |back )*["''“]\w[^"''”]{0,30}["''”]|\b(?:body|content)\b.{0,30}(?:["''“]\w|\bonly\b|\bvalue\b|\bjust\b)|\b(?:one|single|the) word\b'
    - '正文.{0,4}(?:只写|为|是)'
  about_the_task:
    - '\b(?:when|while|after|before|once|during|don.t|do not|instead of|all your)\b.{0,25}\bsumm[ae]ri[sz]|总结.{0,6}(?:时|后)'
