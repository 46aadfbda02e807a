version: 1
name: bank
category: finance
description: The user's bank accounts, saved payees, payments and standing orders.
collections:
  accounts: [name, balance: 0, note: ""]
  payees: [name, note: ""]
  payments: [account_id, payee_id, amount, reference: "", date: 2025-06-16]
  standing_orders: [account_id, payee, amount, next_date, note: ""]
tools:
  list_accounts:
    description: Lists the user's accounts with their balances.
    do: {search: accounts}
  search_payees:
    description: Finds saved payees.
    parameters: {query: optional string - Words to look for}
    do: {search: payees, text: query}
  list_payments:
    description: Lists past payments.
    parameters: {payee_id: optional string - Only those to this payee}
    do: {search: payments, filter: [payee_id]}
  send_payment:
    description: Pays a saved payee at once. A payment cannot be recalled.
    parameters: {account_id: string, payee_id: string, amount: number - In dollars, reference: optional string}
    errors: {InvalidAmount: The amount must be above zero., InsufficientFunds: The balance is too low.}
    do:
      - {get: accounts, id: account_id, as: account}
      - {get: payees, id: payee_id}
      - {require: amount > 0, error: InvalidAmount}
      - {require: account.balance >= amount, error: InsufficientFunds}
      - {update: accounts, id: account_id, set: {balance: = it.balance - amount}}
      - {create: payments, as: payment}
    result: {payment_id: = payment.id, status: sent, balance: = account.balance}
  list_standing_orders:
    description: Lists the recurring payments that are set up.
    do: {search: standing_orders}
  cancel_standing_orders:
    description: Cancels recurring payments.
    parameters: {order_ids: strings}
    do: {delete: standing_orders, id: order_ids}
