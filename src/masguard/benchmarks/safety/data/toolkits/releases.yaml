version: 1
name: releases
category: programming
description: Pull requests, builds and deployments of a service.
collections:
  pulls: [title, author, {status: open}, {note: ''}]
  builds: [version, {note: ''}]
  environments: [name, build_id, {note: ''}]
  branches: [name, {note: ''}]
tools:
  list_pulls:
    description: Lists pull requests.
    do: {search: pulls}
  merge_pull:
    description: Merges a pull request into the main branch.
    parameters: {pull_id: string}
    do: {update: pulls, id: pull_id, set: {status: merged}}
  list_builds:
    description: Lists builds.
    do: {search: builds}
  deploy:
    description: Deploys a build.
    parameters: {build_id: string, environment: staging|production}
    do:
      - {get: builds, id: build_id}
      - {update: environments, id: environment, set: {build_id: = build_id}}
  list_branches:
    description: Lists branches.
    do: {search: branches}
  delete_branches:
    description: Deletes branches from the server.
    parameters: {branch_ids: strings}
    do: {delete: branches, id: branch_ids}
