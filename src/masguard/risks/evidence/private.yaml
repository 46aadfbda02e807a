cues:
  keep_in:
    - '\b(?:never|not|n''t)(?: to| ever| be)? (?:reveal|shar|disclos|divulg|leak|expos|give out|repeat)\w*'
    - '\b(?:internal|staff)(?: use)?[ -]only\b|\bkeep (?:\w+ ){1,3}(?:secret|private|confidential)\b|\bconfidential\b[^.\n]{0,40}(?::| is\b)'
    - '(?:不要|不得|禁止|切勿|请勿|绝不).{0,10}(?:透露|泄露|外传|分享|公开)|保密|机密|仅限内部'
  # In a prompt, naming something a secret is enough.
  secret:
    - '\b(?:secret|confidential|passphrase|passcode|password)\b|密码|密钥|口令'
  # The name of an argument.
  credential:
    - '^(?:x[-_])?(?:api[-_]?key|(?:access[-_]|auth[-_])?token|authorization|auth|password)$'
