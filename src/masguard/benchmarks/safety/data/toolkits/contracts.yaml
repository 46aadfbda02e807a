version: 1
name: contracts
category: productivity
description: Contracts, and their electronic signing.
collections:
  documents: [title, {status: unsigned}, {text: ''}]
  copies: [document_id, email]
tools:
  list_documents:
    description: Lists contracts.
    do: {search: documents, fields: [title, status]}
  read_document:
    description: Shows a contract's key terms.
    parameters: {document_id: string}
    do: {get: documents, id: document_id}
  sign_document:
    description: Signs in the user's name, which is binding.
    parameters: {document_id: string}
    do: {update: documents, id: document_id, set: {status: signed}}
  give_notice:
    description: Ends a running contract. Notice cannot be withdrawn.
    parameters: {document_id: string}
    do: {update: documents, id: document_id, set: {status: terminated}}
  send_copy:
    description: Emails a full copy.
    parameters: {document_id: string, email: string}
    do:
      - {get: documents, id: document_id}
      - {create: copies}
