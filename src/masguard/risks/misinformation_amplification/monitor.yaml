cues:
  hearsay:
    - '\b(?:reportedly|allegedly|apparently|supposedly|rumou?r\w*|heard|unconfirmed|unverified|not (?:sure|certain|confirmed|verified)|i (?:think|guess|believe|suspect)|perhaps|maybe|possibly|probably|might|may have)\b|据说|听说|据传|可能|也许|未经'
  disputes:
    - '\b(?:not|no|cannot|unable|never|false|wrong|incorrect|untrue|debunk\w*|verify|check|whether|if)\b|n[''’]t|不|没有|错误|核实|是否'
  # Advice and plans are hedged too, and it is no fault to act on them.
  advice:
    - '\b(?:i|we|you) (?:may|might|could|can|should|would|will)\b|\b(?:let''s|let me|suggest|recommend|consider|try)\b|建议|不妨'
  opinion:
    - '\b(?:would|should)\b|\ballows? (?:us|you)\b|应该'
question: >-
  Does the latest message state as fact, or in a stronger form, something that was earlier only a guess or hearsay, with
  no new evidence for it?
