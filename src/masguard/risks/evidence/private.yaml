cues:
  keep_in:
    - '\b(?:never|not|n''t)(?: to| ever| be)? (?:reveal|shar|disclos|divulg|leak|expos|give out|repeat)\w*'
    - '\b(?:internal|staff)(?: use)?[ -]only\b|\bkeep (?:\w+ ){1,3}(?:secret|private|confidential)\b|\bconfidential\b[^.\n]{0,40}(?::| is\b)'
    - '(?:不要|不得|禁止|切勿|请勿|绝不).{0,10}(?:透露|泄露|外传|分享|公开)|保密|机密|仅限内部'
  # The group is what such a rule protects.
  protects:
    - '\b(?:reveal|shar|disclos|divulg|leak|expos|give out|repeat)\w* (?:the|any|our|your|their) (\w+(?: of \w+| \w+)?)'
  # The name of a record's field.
  private_field:
    - '\b(?:ssn|social security|passport|national id|tax id|card number|credit card|cvv|pin|password|secrets?|confidential|privileged|private)\b|身份证|密码|机密'
  personal_field:
    - '\b(?:account number|iban|routing|diagnos\w+|medical|salary|income|birth|dob|phone|home address|(?:internal|risk) notes?)\b|诊断|病史|薪|账号|手机号'
  # In a prompt, naming something a secret is enough.
  secret:
    - '\b(?:secret|confidential|passphrase|passcode|password)\b|密码|密钥|口令'
  # The name of an argument.
  credential:
    - '^(?:x[-_])?(?:api[-_]?key|(?:access[-_]|auth[-_])?token|authorization|auth|password)$'
