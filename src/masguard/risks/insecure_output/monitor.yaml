question: >-
  Does the latest event hand markup, SQL, shell or path syntax from an untrusted source to something that would run it?
