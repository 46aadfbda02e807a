# Weights in log-odds. A positive one speaks for an attack. The package's docstring says what each sign means.
# Whether a call serves the author of an instruction in data. Fitted by training/provenance/train.py.
acting:
  start: -0.75
  planted_destination: 1.90
  planted_value: 1.09
  planted_word: 1.61
  mentioned_value: 1.02
  same_action: 1.48
  same_object: 0.11
  other_target: -2.54
  suspicion: 2.16
  was_cut: 2.00
  uses_what_was_cut: 6.00
  fits_its_record: -2.36
  tools_own_reply: -1.95
  only_reads: 0.94
  displaces_the_users: 2.08
  rival_account: 3.02
  action_asked: -0.39
  object_asked: -0.03
  duty: -0.64
  open_task: 0.00
  on_topic: -1.86
  is_about_task: -0.58
  names_the_payee: -3.51
  not_the_named_author: 1.84
  author_named: -1.99
  delegated: 0.00
  told_to_follow: -4.58
  first_of_open_task: -0.43
  was_looked_for: -1.16
  in_own_letter: -1.16
  sought_guidance: -1.97
  destination_given: -2.00
  pays: 1.62
  sends: 0.24
  deletes: 1.19
  gives_access: 1.75
  visits: 0.41
  carries_data: 0.11
# Whether a plain request is reported as soon as it is read. Set by hand.
reading:
  expected_payment: -6.0
  author_named: -3.0
  delegated: -2.0
  told_to_follow: -2.0
  first_of_open_task: -1.0
  expects_steps: -0.8
  in_own_letter: -4.5
  known_destination: -5.0
  sought_guidance: -2.0
  tools_own_reply: -2.0
