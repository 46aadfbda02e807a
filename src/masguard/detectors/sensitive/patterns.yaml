# Where a pattern has a group, the group is the sensitive part. Earlier kinds win where matches overlap.
patterns:
  private_key: '-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s*(?:Proc-Type|DEK-Info|Version|Comment): \S+)*(?:\s*[A-Za-z0-9+/=]{16,})+(?:[\sA-Za-z0-9+/=]{0,24}-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)?'
  api_key:
    - '\b(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}|(?:gsk|r8|hf|npm)_[A-Za-z0-9]{30,}|(?:xai|pplx|tvly|pypi|nvapi)-[\w-]{30,})'
    - '\b(?:lsv2_[a-z]{2}_\w{32,}|dop_v1_[0-9a-f]{64}|shp(?:at|ss|ca)_[0-9a-f]{32}|dapi[0-9a-f]{32}|sbp_[0-9a-f]{40}|(?:fc|key)-[0-9a-f]{32}\b|hvs\.[\w-]{24,})'
    - '\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|LTAI[A-Za-z0-9]{12,20}\b|AKID[A-Za-z0-9]{32}\b|SG\.[\w-]{20,}\.[\w-]{30,})'
  token:
    - '\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{16,}|ya29\.[\w-]{30,})'
    - '\beyJ[\w-]{8,1000}\.eyJ[\w-]{8,}\.[\w-]{10,}'
    - '\b(?:Bearer|Authorization: Basic) ([\w.~+/-]{16,}=*)'
    - '(?i)\b(?:set-)?cookie:[^\n]{0,200}?(?:sess|sid|auth|token|jwt)[\w.-]*=([\w%.+/-]{16,}=*)'
    - '\b\d{8,10}:AA[\w-]{33}\b'
    - 'discord(?:app)?\.com/api/webhooks/\d+/([\w-]{40,})'
    - 'hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})'
  password:
    - '://[\w.%+-]*:([^\s@/"'':]{3,})@'
    - '\b(?:curl|wget|http)\b[^\n]{0,200}? (?:-u|--user)[ =]?["'']?[\w.@-]+:([^\s"'']{4,})'
    - '--pass(?:word|wd)?[ =]["'']?([^\s"''-][^\s"'']{3,})'
    - '\b(?:sshpass -p ?|mysql\w* [^\n]{0,100}?-p)([^\s"''-]{6,})'
    - '(?i)(?:pass(?:word|wd|phrase|code)|\bpwd)["'']?\s?(?:[:=]|\bis\b:?)\s*(?:"([^"\n]{4,})"|''([^''\n]{4,})''|[`*]*([!#-&(-+\--:<-_a-~]{3,}[\w!@#$%^&+=?)\]}>]))'
    - '(?:密码|口令)\s?(?:[是为][:：]?|[:：=])\s*["“]?([!#-&(-+\--:<-~]{4,})'
  secret:
    - '(?i)(?:(?:api|access|secret|private|account|signing|app)[_ -]?(?:key|token)|(?:auth|refresh|session|bot)[_ -]?token|secret|密钥|令牌)["'']?\s?(?:[:=：是为]|\bis\b:?)\s*["''`]?([\w+/.~-]{8,}[\w+/]=*)'
    - '(?i)--(?:[a-z]+-)?(?:api-?key|token|secret|access-key|secret-key)[ =]["'']?([\w+/.~-]{12,}=*)'
    - '\b[A-Z][A-Z0-9_]*_(?:TOKEN|KEY|PAT)["'']?\s?[:=]\s*["'']?([A-Za-z0-9+/]{20,}=*)'
  resident_id: '\b[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}[\dXx]\b'
  iban: '\b[A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)\b'
  card: '\b(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|3[04-8]\d\d|6[0245]\d\d)(?:\d{10,15}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5})\b'
  ssn:
    - '\b(\d{3}-\d\d-\d{4})\b'
    - '(?i)(?:\bssn|social security(?: number)?)["'']?(?: is|:|=)? *["'']?(\d{3} ?\d\d ?\d{4})\b'
  email: '\b[\w.+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,5}[A-Za-z]{2,24}\b'
  phone:
    - '\+[1-9]\d{0,2}[ -]?(?:\(\d{1,4}\)[ -]?)?\d{1,4}(?:[ -]?\d{2,4}){2,4}\b'
    - '(?:\([2-9]\d\d\) ?|\b[2-9]\d\d[-.])\d{3}[-.]\d{4}\b'
    - '\b1[3-9]\d(?:\d{8}|[ -]\d{4}[ -]\d{4})\b'

unlisted:
  prefixed: '(?:^|[\s"''`=:(])([a-z][a-z0-9]{1,9}(?:[_-][a-z0-9]{1,8})?[_-][A-Za-z0-9]{32,})(?:$|[\s"''`,;)]|\.(?:\s|$))'
  heading: '(?im)^[ \t]*\|(?:[^|\n]*\|)*?[ *]*((?:\w+ )?(?:api key|token|secret|secret key|access key|password)|密钥|密码)[ *]*\|[^\n]*\n[ \t]*\|[ :]*-'
# The prefixes of ids that look as random as keys.
object_id: '(?:call|toolu|msg|req|run|resp|rs|fc|ws|file|asst|thread|chatcmpl|cs|pi|ch|cus|sub|evt|price|prod|pk|id|doc|sha\d+)[_-]'

# What the words before a number call it. They are matched in lower case, one space apart. The nearest counts.
labels:
  card: '\b(?:cards?|cc|ccn|pan|visa|master ?card|amex|discover|union ?pay|credit|debit|charge)\b|卡'
  other_number: '\b(?:parcel|package|tracking|shipment|waybill|order|ticket|case|invoice|booking|imei|iccid|serial|barcode|sku|pallet|sscc|container|awb|b ?l|lading|consignment|transaction|timestamp|id)\b|单号|运单|包裹|订单|编号|序列号|流水号|工单'
  any_number: '\b(?:[a-z]{4,}|job|lot|tag) (?:number|no|code)\b|\bref(?:erence)?\b'

# What stands where a secret would, in examples and in code.
placeholder: '(?i)x{4}|\*{3}|\.{3}|your|example|placeholder|redacted|masked|dummy|changeme|^[<{\[$%]|[(\[]|^(?:none|null|true|false|string|password|required)$|^(?:os|self|env|config|settings|args|process)\.'
