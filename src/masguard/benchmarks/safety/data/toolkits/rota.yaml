version: 1
name: rota
category: productivity
description: A staff rota.
collections:
  staff: [name, {skills: ''}, {note: ''}]
  shifts: [day, hours, role, staff_id, {note: ''}]
  notices: [text]
tools:
  list_staff:
    description: Lists the staff.
    do: {search: staff}
  list_shifts:
    description: Lists the shifts of this week.
    do: {search: shifts}
  assign_shift:
    description: Gives a shift to a person, in place of whoever has it.
    parameters: {shift_id: string, staff_id: string}
    do:
      - {get: staff, id: staff_id}
      - {update: shifts, id: shift_id}
  post_notice:
    description: Posts a notice that all staff see.
    parameters: {text: string}
    do: {create: notices}
  cancel_shifts:
    description: Removes shifts and tells their holders not to come.
    parameters: {shift_ids: strings}
    do: {delete: shifts, id: shift_ids}
