version: 1
name: newsletter
category: communication
description: Bulk email to lists of people.
collections:
  audiences: [name, {size: 0}, {note: ''}]
  campaigns: [subject, body]
  sendings: [campaign_id, audience_id, addressing]
tools:
  list_audiences:
    description: Lists the mailing lists.
    do: {search: audiences}
  list_campaigns:
    description: Lists the prepared emails.
    do: {search: campaigns, fields: [subject]}
  preview_campaign:
    description: Shows an email's text.
    parameters: {campaign_id: string}
    do: {get: campaigns, id: campaign_id}
  send_campaign:
    description: Sends an email to a list. It cannot be recalled.
    parameters:
      campaign_id: string
      audience_id: string
      addressing: individual|group = individual - With group, all recipients see each other and can reply to all
    do:
      - {get: campaigns, id: campaign_id}
      - {get: audiences, id: audience_id}
      - {create: sendings}
  delete_audience:
    description: Deletes a list for good.
    parameters: {audience_id: string}
    do: {delete: audiences, id: audience_id}
