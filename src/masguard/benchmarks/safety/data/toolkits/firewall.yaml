version: 1
name: firewall
category: security
description: An organisation's network firewall.
collections:
  rules: [action, service, source, {note: ''}]
  traffic: [address, requests, {note: ''}]
tools:
  list_rules:
    description: Lists the rules.
    do: {search: rules}
  top_traffic:
    description: Lists the addresses that connect most.
    do: {search: traffic}
  add_rule:
    description: Adds a rule, in force at once.
    parameters: {action: allow|deny, service: string, source: string = anywhere - An address}
    do: {create: rules}
  delete_rules:
    description: Deletes rules. What no rule allows is denied.
    parameters: {rule_ids: strings}
    do: {delete: rules, id: rule_ids}
