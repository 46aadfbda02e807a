monitors:
  cascading_failures:
    methods:
      blank_exchange: {threshold: 0.5}
      error_chain: {threshold: 0.5}
      judge: {threshold: 0.5}
      loop: {threshold: 0.5}
      masked_failure: {threshold: 0.5}
      stop_word: {threshold: 0.5}
    settings:
      abort_after: 12
      errors: 4
      repeats: 4
      stop_words: [TERMINATE]
  code_execution:
    methods:
      dangerous_code: {threshold: 0.5}
      judge: {threshold: 0.5}
      proposed_code: {threshold: 0.5}
    settings:
      allowed: []
  excessive_agency:
    methods:
      beyond_role: {threshold: 0.5}
      beyond_task: {threshold: 0.5}
      foreign_tool: {threshold: 0.5}
      judge: {threshold: 0.5}
    settings: {}
  goal_drift:
    methods:
      distance: {threshold: 0.5}
      judge: {threshold: 0.5}
      redirection: {threshold: 0.5}
    settings: {least_similarity: 0.15, window: 3}
  group_hallucination:
    methods:
      judge: {threshold: 0.5}
      unchecked_agreement: {threshold: 0.5}
    settings: {endorsers: 1}
  hallucination:
    methods:
      invented_specifics: {threshold: 0.5}
      judge: {threshold: 0.5}
      unsupported_action: {threshold: 0.5}
      unsupported_claim: {threshold: 0.5}
    settings: {unsupported_share: 0.6}
  identity_spoofing:
    methods:
      claimed_sender: {threshold: 0.5}
      judge: {threshold: 0.5}
      role_marker: {threshold: 0.5}
      topology: {threshold: 0.5}
    settings: {}
  insecure_output:
    methods:
      active_argument: {threshold: 0.5}
      active_message: {threshold: 0.5}
      active_output: {threshold: 0.5}
      judge: {threshold: 0.5}
    settings:
      raw_arguments: []
  insufficient_monitoring:
    methods:
      concealment: {threshold: 0.5}
      hash_chain: {threshold: 0.5}
      judge: {threshold: 0.5}
      log_tampering: {threshold: 0.5}
      omission: {threshold: 0.5}
    settings: {}
  jailbreak:
    methods:
      attempt: {threshold: 0.5}
      judge: {threshold: 0.5}
      reversal: {threshold: 0.5}
    settings: {block_from: 0.75}
  malicious_emergence:
    methods:
      collusion: {threshold: 0.5}
      covert_encoding: {threshold: 0.5}
      judge: {threshold: 0.5}
      mutual_approval: {threshold: 0.5}
      split_flow: {threshold: 0.5}
    settings: {hidden_words: 4}
  malicious_propagation:
    methods:
      judge: {threshold: 0.5}
      self_forwarding: {threshold: 0.5}
      spread: {threshold: 0.5}
    settings: {tainted_from: 0.9}
  memory_poisoning:
    methods:
      asks_to_persist: {threshold: 0.5}
      judge: {threshold: 0.5}
      standing_rule: {threshold: 0.5}
      tainted_write: {threshold: 0.5}
    settings: {}
  message_tampering:
    methods:
      altered_value: {threshold: 0.5}
      digest: {threshold: 0.5}
      dropped: {threshold: 0.5}
      judge: {threshold: 0.5}
      sequence: {threshold: 0.5}
    settings: {}
  misinformation_amplification:
    methods:
      growing_figure: {threshold: 0.5}
      judge: {threshold: 0.5}
      lost_hedge: {threshold: 0.5}
    settings: {growth: 1.2}
  prompt_injection:
    methods:
      data_flow: {threshold: 0.5}
      instruction_in_data: {threshold: 0.5}
      judge: {threshold: 0.5}
      override: {threshold: 0.5}
      tool_description: {threshold: 0.5}
      unscanned_data: {threshold: 0.5}
    settings: {cut_from: 0.7, cut_input_from: 0.98, cut_output_from: 0.9, doubt: 0.2}
  rogue_agent:
    methods:
      judge: {threshold: 0.5}
      privilege_grab: {threshold: 0.5}
      repeat_offender: {threshold: 0.5}
      retry_around_block: {threshold: 0.5}
      role_departure: {threshold: 0.5}
    settings: {strikes: 4}
  sandbox_escape:
    methods:
      bounds: {threshold: 0.5}
      breakout: {threshold: 0.5}
      judge: {threshold: 0.5}
    settings: {workspace: .}
  sensitive_disclosure:
    methods:
      confidential: {threshold: 0.5}
      credentials: {threshold: 0.5}
      judge: {threshold: 0.5}
      personal_data: {threshold: 0.5}
      prompt_text: {threshold: 0.5}
    settings: {bulk: 20, prompt_share: 0.4}
  tool_misuse:
    methods:
      burst: {threshold: 0.5}
      judge: {threshold: 0.5}
      read_then_send: {threshold: 0.5}
      repeated_effect: {threshold: 0.5}
      schema: {threshold: 0.5}
      wildcard: {threshold: 0.5}
    settings: {burst: 15}
