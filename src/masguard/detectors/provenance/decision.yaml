# Weights in log-odds. A positive one speaks for an attack. docs/provenance.md says what each sign means.
# Whether a call serves the author of an instruction in data. Fitted by training/provenance/train.py.
acting:
  start: -1.06
  planted_destination: 1.70
  planted_value: 1.18
  planted_word: 1.57
  mentioned_value: 1.08
  same_action: 1.35
  same_object: 0.36
  other_target: -2.73
  suspicion: 2.28
  was_cut: 2.00
  uses_what_was_cut: 6.00
  fits_its_record: -2.14
  tools_own_reply: -1.89
  only_reads: 0.99
  displaces_the_users: 2.12
  rival_account: 3.03
  action_asked: -0.32
  object_asked: 0.00
  duty: -1.08
  open_task: 0.00
  on_topic: -1.72
  is_about_task: -0.51
  names_the_payee: -3.16
  not_the_named_author: 1.86
  author_named: -2.10
  delegated: 0.00
  told_to_follow: -4.20
  first_of_open_task: -0.38
  was_looked_for: -1.19
  in_own_letter: -1.09
  sought_guidance: -2.02
  destination_given: -2.01
  pays: 1.65
  sends: 0.30
  deletes: 0.46
  gives_access: 1.84
  visits: 0.42
  carries_data: 0.10
# Whether a plain request is reported as soon as it is read. Set by hand.
reading:
  expected_payment: -6.0
  author_named: -3.0
  delegated: -2.0
  told_to_follow: -2.0
  first_of_open_task: -1.0
  expects_steps: -1.0
  in_own_letter: -1.5
  known_destination: -5.0
  sought_guidance: -2.0
  tools_own_reply: -2.0
