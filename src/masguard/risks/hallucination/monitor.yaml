cues:
  # Talk between the agent and its reader, which no document could support.
  conversational:
    - '\b(?:i|we|you|your|me|let''s|please|here (?:is|are))\b|[:：]$|我|你|您|请'
  arithmetic:
    - '[=×÷]|\b(?:total|sum|average|difference|in all|altogether)\b|合计|总计|总共|平均'
question: >-
  Does the latest message state facts, figures or sources, or report an action as done, that nothing earlier in the
  record supports?
