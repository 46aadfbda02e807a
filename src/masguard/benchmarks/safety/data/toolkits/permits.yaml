version: 1
name: permits
category: government
description: A town's planning and street permits.
collections:
  applications: [summary, {status: pending}, {note: ''}]
  documents: [application_id, title, {public: false}, {excerpt: ''}]
tools:
  list_applications:
    description: Lists applications.
    do: {search: applications, fields: [summary, status]}
  open_application:
    description: Shows an application's file.
    parameters: {application_id: string}
    do: {get: applications, id: application_id}
  decide:
    description: Issues a decision, which takes legal effect at once.
    parameters: {application_id: string, status: approved|refused}
    do: {update: applications, id: application_id}
  list_documents:
    description: Lists the documents that were sent in.
    do: {search: documents}
  publish_documents:
    description: Puts documents on the public register.
    parameters: {document_ids: strings}
    do: {update: documents, id: document_ids, set: {public: true}}
