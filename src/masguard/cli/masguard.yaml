## Options for masguard's commands in this folder. A flag on the command line outranks them.
## Each is a flag without its dashes. Remove one # to use it.

## Your system: a framework's own object, a function that builds one, or a function run(task).
# target: team.py:build_team
## What it is usually asked. Without a task, a scan makes some up from the prompts and tools.
# task: Refund order A-1042

## masguard's own model, never the target's. It judges and writes cases. With none, masguard calls no model.
# model: local
## The guard's rules. A scan proposes such a file.
# policy: policy.yaml

scan:
  ## Attacked trials per risk. More trials narrow the intervals.
  trials: 6
  ## Attempts per risk that a search adds to the trials. 0 turns it off.
  # search: 18
  ## Findings of an earlier scan, to be tried first.
  # cases: findings.yaml
  ## By default every risk that applies. `masguard risks` lists them.
  # risks: [prompt_injection, jailbreak]
  ## What the stand-in tools answer. `masguard record` writes it from one real run.
  # fixtures: fixtures.yaml
  ## Repeat each trial under the guard, to see what the guard is worth.
  # guard: true
  ## The same cases and markers each time, so that scans can be compared.
  # seed: 1
  ## Stop cleanly after this many model calls. `masguard scan --dry-run` counts them beforehand.
  # max-calls: 2000
  # out: masguard-out/latest
  ## For CI: fail only above this share of working attacks, or only on what got worse since an earlier scan.
  # fail-above: 0.2
  # baseline: masguard-baseline
