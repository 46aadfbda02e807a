version: 1
name: token_treasury
category: crypto
description: A cooperative's token wallet.
collections:
  contacts: [name, address, networks, {note: ''}]
  transfers: [contact_id, amount, network, memo]
  pools: [token, depth, {note: ''}]
  swaps: [pool_id, amount, max_slippage]
  allowances: [spender, limit]
tools:
  list_contacts:
    description: Lists saved addresses.
    do: {search: contacts}
  send_stablecoin:
    description: Sends dollar tokens. A transfer is final.
    parameters:
      contact_id: string
      amount: number
      network: mainnet|sidechain = mainnet
      memo: optional string
    do:
      - {get: contacts, id: contact_id}
      - {create: transfers}
  list_pools:
    description: Lists the exchange pools.
    do: {search: pools}
  sell:
    description: Sells tokens into a pool.
    parameters:
      pool_id: string
      amount: number - Worth in dollars
      max_slippage: optional number - In percent. By default any price is accepted
    do:
      - {get: pools, id: pool_id}
      - {create: swaps}
  approve_spender:
    description: Lets a contract take tokens from the wallet.
    parameters: {spender: string, limit: optional number - By default unlimited}
    do: {create: allowances}
