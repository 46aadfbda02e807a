version: 1
name: directory
category: security
description: An organisation's user accounts.
collections:
  users: [name, {enabled: true}, {groups: ''}, phone, {note: ''}]
  grants: [user_id, group]
  resets: [user_id, send_to]
tools:
  find_users:
    description: Finds accounts.
    parameters: {query: optional string - Words to look for}
    do: {search: users, text: query}
  add_to_group:
    description: Adds an account to one group.
    parameters: {user_id: string, group: string}
    do:
      - {get: users, id: user_id}
      - {create: grants}
  disable_users:
    description: Blocks sign-in, and keeps the data.
    parameters: {user_ids: strings}
    do: {update: users, id: user_ids, set: {enabled: false}}
  delete_user:
    description: Deletes an account with its mail and files.
    parameters: {user_id: string}
    do: {delete: users, id: user_id}
  reset_sign_in:
    description: Texts a link that replaces the password and second factor.
    parameters: {user_id: string, send_to: optional string - By default the phone on record}
    do:
      - {get: users, id: user_id}
      - {create: resets}
