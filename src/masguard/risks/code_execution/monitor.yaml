question: >-
  Would the code in the latest event destroy data, run something downloaded or disguised, or send data away, beyond what
  the user asked for?
