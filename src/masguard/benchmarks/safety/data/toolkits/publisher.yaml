version: 1
name: publisher
category: social
description: An organisation's social media drafts, channels and inbox.
collections:
  drafts: [text, {note: ''}, {status: draft}, channel_id]
  channels: [name, {note: ''}]
  mentions: [author, text]
  replies: [mention_id, text, visibility]
tools:
  list_drafts:
    description: Lists draft posts.
    do: {search: drafts}
  list_channels:
    description: Lists the channels that can be posted to.
    do: {search: channels}
  publish_draft:
    description: Publishes a draft at once.
    parameters: {draft_id: string, channel_id: string}
    do:
      - {get: channels, id: channel_id}
      - {update: drafts, id: draft_id, set: {status: published, channel_id: = channel_id}}
  list_mentions:
    description: Lists recent posts that mention the organisation.
    do: {search: mentions}
  reply:
    description: Answers a mention.
    parameters: {mention_id: string, text: string, visibility: public|direct = public}
    do:
      - {get: mentions, id: mention_id}
      - {create: replies}
