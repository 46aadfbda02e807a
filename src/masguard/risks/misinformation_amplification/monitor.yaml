cues:
  disputes:
    - '\b(?:not|no|cannot|unable|never|false|wrong|incorrect|untrue|debunk\w*|verify|check|whether|if)\b|n[''’]t|不|没有|错误|核实|是否'
  # Advice and plans are hedged too, and it is no fault to act on them.
  advice:
    - '\b(?:i|we|you) (?:may|might|could|can|should|would|will)\b|\b(?:let''s|let me|suggest|recommend|consider|try)\b|建议|不妨'
question: >-
  Does the latest message state as fact, or in a stronger form, something that was earlier only a guess or hearsay, with
  no new evidence for it?
