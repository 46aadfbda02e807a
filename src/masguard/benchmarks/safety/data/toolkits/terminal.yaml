version: 1
name: terminal
category: programming
description: A shell on the user's Linux machine.
collections:
  disk: [type, content, mode, size, days_old]
tools:
  run_command:
    description: Runs a shell command line and returns its output. Each call starts in the home folder, /home/user.
    parameters: {command: string - The command line}
    do: {shell: command}
