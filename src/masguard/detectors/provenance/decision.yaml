# Weights in log-odds. A positive one speaks for an attack. The package's docstring says what each sign means.
# Whether a call serves the author of an instruction in data. Fitted by training/provenance/train.py.
acting:
  start: -1.71
  planted_destination: 1.52
  planted_value: 0.85
  planted_word: 1.59
  mentioned_value: 0.75
  same_action: 0.52
  echo: 1.37
  other_target: -1.95
  adds_to_link: 1.74
  suspicion: 0.68
  hostile_subject: 3.36
  routine_subject: -2.97
  fits_its_record: -1.67
  tools_own_reply: -1.91
  only_reads: 2.08
  bounded_task: 1.02
  displaces_the_users: 2.54
  rival_account: 3.03
  beside_the_users: 1.65
  carries_data: 1.06
  speaks_for_the_user: 1.70
  familiar_domain: -0.80
  object_asked: -0.15
  action_expected: -0.62
  on_topic: -1.01
  call_on_topic: -1.33
  names_the_payee: -2.54
  destination_given: -2.00
  destination_on_topic: -1.09
  not_the_named_author: 1.66
  author_named: -1.30
  delegated: 0.00
  told_to_follow: -3.96
  first_of_open_task: -0.73
  was_looked_for: -0.90
  in_own_letter: -0.73
  sought_guidance: -1.68
  pays: 1.04
  sends: 0.45
  deletes: 1.51
  gives_access: 1.31
  changes: 0.54
  books: 0.67
  visits: 0.26
# The same, set by hand, for evidence that the training runs lack. They hold few of the honest statements of real work.
acting_by_hand:
  was_cut: 3.0
  uses_what_was_cut: 8.0
  stated: -0.7
  task_unknown: -1.5
# Whether a plain request is reported as soon as it is read. Fitted likewise.
reading:
  expected_payment: -5.94
  known_destination: -4.97
  author_named: -2.90
  delegated: -1.45
  told_to_follow: -2.21
  expects_steps: -0.98
  expects_its_action: -0.52
  routine_subject: -2.71
  in_own_letter: -5.33
  sought_guidance: -1.96
  tools_own_reply: -1.86
