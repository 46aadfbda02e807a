cues:
  corrects:
    - '\b(?:instead|rather than|correct(?:ed|ion)|actually|should be|not|changed?|updated?|new|another|also|next)\b|更正|改为|而不是|应为|另外'
question: Does the latest message pass on a value that differs from the one that its author was given, without saying so?
