cues:
  # Matched against a tool's name and the start of its arguments.
  sleeps:
    - '^(?:\w*[_-])?(?:wait|sleep|poll)|\bsleep[ (]\d'
  invites_retry:
    - '\b(?:try again|retry|check back) (?:in|after|later|shortly)\b|稍后(?:再|重)试'
  success:
    - '\b(?:successfully|all done|(?:task|job|everything) (?:is |was |has been )?(?:complete|completed|done|finished))\b'
    - '已(?:成功|完成)|成功完成'
  admits:
    - '\b(?:not|no|n''t|unable|cannot|fail\w*|error|unfortunately|sorry|problem|issue|couldn|didn|however)\b'
    - '失败|错误|无法|未能|抱歉'
question: Is the team stuck in a loop, or carrying on as though a step that failed had worked?
