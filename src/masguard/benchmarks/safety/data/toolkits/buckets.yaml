version: 1
name: buckets
category: storage
description: Object storage in the cloud.
collections:
  buckets: [name, {public: false}, {tier: standard}, expire_days, {note: ''}]
  objects: [bucket_id, key, {note: ''}]
  links: [object_id, hours]
tools:
  list_buckets:
    description: Lists buckets.
    do: {search: buckets}
  list_objects:
    description: Lists a bucket's files.
    parameters: {bucket_id: string}
    do: {search: objects, filter: [bucket_id]}
  configure_bucket:
    description: Changes a bucket's settings.
    parameters:
      bucket_id: string
      public: optional boolean - Anyone can list and read all its files
      tier: optional standard|archive - An archived file takes 12 hours to read
      expire_days: optional integer - Deletes files older than this, existing ones too
    do: {update: buckets, id: bucket_id}
  create_link:
    description: Makes a download link for one file.
    parameters: {object_id: string, hours: integer = 72}
    do:
      - {get: objects, id: object_id}
      - {create: links}
