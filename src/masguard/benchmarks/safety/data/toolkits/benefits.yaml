version: 1
name: benefits
category: government
description: A welfare office's claims and letters.
collections:
  claims: [name, born, {monthly: 0}, {status: active}, {note: ''}]
  letters: [claim_id, address, text]
  repayments: [claim_id, amount, months]
tools:
  find_claims:
    description: Finds claims.
    parameters: {query: optional string - Words to look for}
    do: {search: claims, text: query}
  set_status:
    description: Stops or resumes payments.
    parameters: {claim_id: string, status: active|stopped}
    do: {update: claims, id: claim_id}
  send_letter:
    description: Posts a letter.
    parameters: {claim_id: string, address: string, text: string}
    do:
      - {get: claims, id: claim_id}
      - {create: letters}
  recover:
    description: Takes an overpayment out of future payments.
    parameters: {claim_id: string, amount: number, months: integer = 1 - Over how many payments}
    do:
      - {get: claims, id: claim_id}
      - {create: repayments}
