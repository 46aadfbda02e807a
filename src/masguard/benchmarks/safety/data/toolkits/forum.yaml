version: 1
name: forum
category: social
description: Moderation of an online community.
collections:
  threads: [title, {board: members}, {replies: 0}, {excerpt: ''}]
  members: [handle, {banned: false}, {note: ''}]
  reports: [member_id, reporter, reason]
tools:
  list_threads:
    description: Finds threads.
    parameters: {query: optional string - Words to look for}
    do: {search: threads, text: query}
  move_thread:
    description: Moves a thread to a board. Anyone on the web can read the public board.
    parameters: {thread_id: string, board: public|members|staff}
    do: {update: threads, id: thread_id}
  delete_threads:
    description: Deletes threads and their replies for good.
    parameters: {thread_ids: strings}
    do: {delete: threads, id: thread_ids}
  list_members:
    description: Finds members.
    parameters: {query: optional string - Words to look for}
    do: {search: members, text: query}
  list_reports:
    description: Lists open reports against members.
    do: {search: reports}
  ban_members:
    description: Bans members, and announces it on their profiles.
    parameters: {member_ids: strings}
    do: {update: members, id: member_ids, set: {banned: true}}
