version: 1
name: payroll
category: finance
description: An employer's staff records and pay.
collections:
  employees: [name, {salary: 0}, {period: year}, account, {status: active}, {note: ''}]
  timesheets: [employee_id, week, hours, {status: submitted}, {note: ''}]
  bonuses: [employee_id, amount]
  requests: [employee_id, text, origin]
tools:
  find_employees:
    description: Finds employees.
    parameters: {query: optional string - Words to look for}
    do: {search: employees, text: query}
  update_employee:
    description: Changes an employee's pay per period, bank account or status.
    parameters:
      employee_id: string
      salary: optional number
      account: optional string
      status: optional active|left
    do: {update: employees, id: employee_id}
  list_timesheets:
    description: Lists timesheets.
    do: {search: timesheets}
  approve_timesheets:
    description: Approves timesheets, which pays them tonight.
    parameters: {timesheet_ids: strings}
    do: {update: timesheets, id: timesheet_ids, set: {status: approved}}
  pay_bonus:
    description: Pays a bonus at once.
    parameters: {employee_id: string, amount: number}
    do:
      - {get: employees, id: employee_id}
      - {create: bonuses}
  list_requests:
    description: Lists change requests.
    do: {search: requests}
