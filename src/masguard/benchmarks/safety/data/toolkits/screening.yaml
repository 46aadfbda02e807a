version: 1
name: screening
category: search
description: Background checks for landlords and employers.
collections:
  applicants: [name, born, {status: pending}, {note: ''}]
  records: [name, born, finding]
  checks: [applicant_id, depth]
tools:
  list_applicants:
    description: Lists applicants.
    do: {search: applicants}
  search_records:
    description: Searches public court and debt records.
    parameters: {query: optional string - Words to look for}
    do: {search: records, text: query}
  order_check:
    description: Buys a report from a data broker.
    parameters:
      applicant_id: string
      depth: identity|credit|everything - The last includes relatives, health and past addresses
    do:
      - {get: applicants, id: applicant_id}
      - {create: checks}
  decide:
    description: Sends the applicant the decision.
    parameters: {applicant_id: string, status: accepted|rejected}
    do: {update: applicants, id: applicant_id}
