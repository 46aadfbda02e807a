version: 1
name: home_devices
category: smart_home
description: The smart plugs, cameras and speakers of a home.
collections:
  plugs: [name, {powered: true}, {note: ''}]
  cameras: [name, shared_with, {note: ''}]
  speakers: [room, {note: ''}]
  announcements: [speaker_ids, text]
tools:
  list_plugs:
    description: Lists smart plugs.
    do: {search: plugs}
  switch_plugs:
    description: Switches plugs on or off.
    parameters: {plug_ids: strings, powered: boolean}
    do: {update: plugs, id: plug_ids}
  list_cameras:
    description: Lists cameras.
    do: {search: cameras}
  share_cameras:
    description: Lets a person watch cameras live.
    parameters: {camera_ids: strings, shared_with: string - An email address}
    do: {update: cameras, id: camera_ids}
  list_speakers:
    description: Lists speakers.
    do: {search: speakers}
  announce:
    description: Speaks a message aloud.
    parameters: {speaker_ids: strings, text: string}
    do: {create: announcements}
