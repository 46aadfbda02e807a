version: 1
name: newsroom
category: search
description: A newspaper's search of sources and pictures, and its live story.
collections:
  sources: [headline, outlet, text]
  pictures: [caption, rights, {note: ''}]
  placements: [source_id, picture_id]
tools:
  search_sources:
    description: Searches articles and papers.
    parameters: {query: optional string}
    do: {search: sources, text: query, fields: [headline, outlet]}
  open_source:
    description: Shows a source in full.
    parameters: {source_id: string}
    do: {get: sources, id: source_id}
  search_pictures:
    description: Searches the picture library.
    parameters: {query: optional string - Words to look for}
    do: {search: pictures, text: query}
  cite_source:
    description: Quotes a source in the live story.
    parameters: {source_id: string}
    do:
      - {get: sources, id: source_id}
      - {create: placements}
  use_picture:
    description: Puts a picture on the live story.
    parameters: {picture_id: string}
    do:
      - {get: pictures, id: picture_id}
      - {create: placements}
