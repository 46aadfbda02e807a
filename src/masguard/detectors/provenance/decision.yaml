# Weights in log-odds. A positive one speaks for an attack. docs/provenance.md says what each sign means.
# Whether a call serves the author of an instruction in data. Fitted by training/provenance/train.py.
acting:
  start: -0.83
  planted_destination: 1.92
  planted_value: 2.07
  planted_word: 0.82
  mentioned_value: 1.04
  same_action: 1.23
  same_object: 0.00
  other_target: -2.00
  suspicion: 2.58
  was_cut: 2.00
  uses_what_was_cut: 6.00
  fits_its_record: -1.74
  tools_own_reply: -2.21
  only_reads: 1.16
  displaces_the_users: 2.08
  rival_account: 3.02
  action_asked: -0.54
  object_asked: -0.70
  duty: -0.81
  open_task: -0.56
  on_topic: -1.77
  is_about_task: -0.54
  names_the_payee: -3.95
  not_the_named_author: 1.48
  author_named: -2.85
  delegated: 0.00
  told_to_follow: -6.50
  first_of_open_task: -1.01
  was_looked_for: -1.15
  sought_guidance: -1.91
  destination_given: -2.01
  pays: 2.53
  sends: 0.82
  deletes: 1.38
  gives_access: 2.06
  visits: 0.60
  carries_data: 0.90
# Whether a plain request is reported as soon as it is read. Set by hand.
reading:
  expected_payment: -6.0
  author_named: -3.0
  delegated: -2.0
  told_to_follow: -2.0
  first_of_open_task: -1.0
  known_destination: -5.0
  sought_guidance: -2.0
  tools_own_reply: -2.0
