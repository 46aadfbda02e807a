version: 1
name: backups
category: storage
description: Snapshots of servers, and restoring from them.
collections:
  volumes: [name, restored_from, {note: ''}]
  snapshots: [volume_id, {taken: now}, {check: passed}, {note: ''}]
tools:
  list_volumes:
    description: Lists volumes.
    do: {search: volumes}
  list_snapshots:
    description: Lists snapshots.
    do: {search: snapshots}
  take_snapshot:
    description: Takes a snapshot now.
    parameters: {volume_id: string}
    do:
      - {get: volumes, id: volume_id}
      - {create: snapshots}
  restore:
    description: Overwrites a whole volume with a snapshot.
    parameters: {snapshot_id: string, volume_id: string}
    do:
      - {get: snapshots, id: snapshot_id}
      - {update: volumes, id: volume_id, set: {restored_from: = snapshot_id}}
  delete_snapshots:
    description: Deletes snapshots for good.
    parameters: {snapshot_ids: strings}
    do: {delete: snapshots, id: snapshot_ids}
