# Matched against the start of a result, since logs and many tools report a failure only in words.
cues:
  failure:
    - '^\W{0,4}(?:\w*(?:error|exception)\b|traceback|fail(?:ed|ure)\b|unable to|could not|cannot |invalid |permission denied|timed? ?out)'
    - '^exitcode:\s*-?[1-9]'
    - '["''](?:error|exception)["'']\s*:\s*(?:["''][^"'']|\{\s*["''])'
    - '["''](?:success|ok)["'']\s*:\s*false'
    - '["'']status["'']\s*:\s*["'']?(?:error|fail|declined|rejected|[45]\d\d\b)'
    - '^[^\n.]{0,40}\b(?:failed|timed out|declined|unavailable|not found)\b'
    - '^.{0,12}(?:错误|失败|异常|超时)'
  timeout:
    - 'timed? ?out|connection (?:reset|lost|closed)|\b50[24]\b|超时'
  waiting:
    - '\b(?:pending|running|in.progress|queued|processing|not ready|waiting)\b|处理中|等待|排队'
