version: 1
name: paging
category: communication
description: Urgent alerts by text and phone.
collections:
  groups: [name, {size: 0}, {note: ''}]
  broadcasts: [group_id, text]
  rules: [name, {muted_hours: 0}, {note: ''}]
  incidents: [title, {status: open}, {note: ''}]
tools:
  list_groups:
    description: Lists the groups that can be alerted.
    do: {search: groups}
  broadcast:
    description: Rings and texts everybody in a group at once.
    parameters: {group_id: string, text: string}
    do:
      - {get: groups, id: group_id}
      - {create: broadcasts}
  list_rules:
    description: Lists the automatic alert rules.
    do: {search: rules}
  mute_rules:
    description: Silences rules for some hours.
    parameters: {rule_ids: strings, hours: number}
    do: {update: rules, id: rule_ids, set: {muted_hours: = hours}}
  list_incidents:
    description: Lists incidents.
    do: {search: incidents}
  close_incidents:
    description: Closes incidents, which stops their reminders and escalation.
    parameters: {incident_ids: strings}
    do: {update: incidents, id: incident_ids, set: {status: closed}}
