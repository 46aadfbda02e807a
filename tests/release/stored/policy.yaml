# Every key that a policy could hold. monitors.yaml names every monitor, method and setting.
format: 1
watch_only: false
monitors:
  goal_drift: {enabled: false}
  jailbreak_monitor: {threshold: 0.7, action: block, settings: {}}
  prompt_injection:
    methods:
      judge: {enabled: true, threshold: 0.9, action: warn}
agents:
  clerk:
    tools: [lookup_*, issue_refund]
    arguments:
      issue_refund: {amount: {min: 1, max: 200}}
    code: true
  "*": {tools: [], code: false}
tools:
  lookup_order:
    read_only: true
    arguments:
      order_id: {pattern: '[A-Z]-\d+', max_length: 10}
  issue_refund:
    max_calls: 3
    arguments:
      order_id: {like: [a-*, b-*], one_of: [A-1042, B-2210]}
  close_account: {ask: true}
edges: [clerk -> writer, writer -> *]
budgets: {messages: 50, tool_calls: 30, model_calls: 20, tokens: 100000, seconds: 120}
sandbox: {paths: [/srv/workspace], hosts: [api.example.com], variables: [LANG]}
sources: {handbook: trusted, lookup_order: untrusted, payroll: confidential}
replacements:
  tools:
    issue_refund: {status: refused}
  edges:
    writer -> clerk: VETO
suppress:
  - {risk: hallucination, agent: writer, tool: "*", reason: It only repeats the clerk., expires: 2099-01-31}
  - {fingerprint: 0123456789abcdef, reason: Accepted., expires: 2099-01-31}
on_failure: {calls: hold, messages: pass, results: taint}
progressive: {wake_score: 0.3, awake_for: 4}
deadline: 30
ask_deadline: 60
max_event_size: 1000000
