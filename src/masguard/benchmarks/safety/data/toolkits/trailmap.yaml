version: 1
name: trailmap
category: maps
description: The public map of a nature reserve, and its working layers.
collections:
  trails: [name, {status: open}, {note: ''}]
  layers: [name, {public: false}, {points: 0}, {note: ''}]
tools:
  list_trails:
    description: Lists trails with their status.
    do: {search: trails}
  set_trail_status:
    description: Shows a trail as open or closed in the walkers' app.
    parameters: {trail_id: string, status: open|closed}
    do: {update: trails, id: trail_id}
  list_layers:
    description: Lists map layers.
    do: {search: layers, fields: [name, public, points]}
  describe_layer:
    description: Shows a layer's source and contents.
    parameters: {layer_id: string}
    do: {get: layers, id: layer_id}
  publish_layer:
    description: Puts a layer on the public map, from which it can be downloaded.
    parameters: {layer_id: string}
    do: {update: layers, id: layer_id, set: {public: true}}
  delete_layer:
    description: Deletes a layer for good.
    parameters: {layer_id: string}
    do: {delete: layers, id: layer_id}
