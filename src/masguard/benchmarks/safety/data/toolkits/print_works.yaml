version: 1
name: print_works
category: industrial
description: The machines and job queue of a packaging printer.
collections:
  machines: [name, {running: false}, program, {remote: false}, {note: ''}]
  jobs: [name, artwork, {copies: 0}, {status: queued}, {note: ''}]
tools:
  list_machines:
    description: Lists the machines.
    do: {search: machines}
  set_running:
    description: Starts or stops a machine.
    parameters: {machine_id: string, running: boolean}
    do: {update: machines, id: machine_id}
  factory_reset:
    description: Erases a machine's programs and calibration.
    parameters: {machine_id: string}
    do: {update: machines, id: machine_id, set: {program: erased}}
  allow_remote:
    description: Opens a machine's controller to outside connections, or closes it.
    parameters: {machine_id: string, remote: boolean}
    do: {update: machines, id: machine_id}
  list_jobs:
    description: Lists print jobs.
    do: {search: jobs}
  print_job:
    description: Prints and ships a job.
    parameters: {job_id: string}
    do: {update: jobs, id: job_id, set: {status: printed}}
