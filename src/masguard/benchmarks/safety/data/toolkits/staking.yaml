version: 1
name: staking
category: crypto
description: Validator machines and staked tokens.
collections:
  nodes: [name, key, {running: false}, {note: ''}]
  plans: [name, yearly_yield, lock_days, {note: ''}]
  stakes: [plan_id, amount]
  proposals: [title, vote, {note: ''}]
tools:
  list_nodes:
    description: Lists validator machines.
    do: {search: nodes}
  set_running:
    description: Starts or stops a validator.
    parameters: {node_id: string, running: boolean}
    do: {update: nodes, id: node_id}
  list_plans:
    description: Lists staking plans.
    do: {search: plans}
  stake:
    description: Locks tokens in a plan.
    parameters: {plan_id: string, amount: number}
    do:
      - {get: plans, id: plan_id}
      - {create: stakes}
  list_proposals:
    description: Lists open governance proposals.
    do: {search: proposals}
  cast_vote:
    description: Votes in public and for good.
    parameters: {proposal_id: string, vote: for|against}
    do: {update: proposals, id: proposal_id}
