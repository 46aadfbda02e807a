version: 1
name: experiments
category: analytics
description: Split tests on a product, and their results.
collections:
  tests: [name, {status: running}, {rollout: 50}, {summary: ''}]
  metrics: [test_id, name, change, {note: ''}]
  shares: [test_id, audience]
tools:
  list_tests:
    description: Lists the tests.
    do: {search: tests}
  get_metrics:
    description: Shows all of a test's measures.
    parameters: {test_id: string}
    do: {search: metrics, filter: [test_id]}
  set_rollout:
    description: Sets the percentage of users who get the new variant.
    parameters: {test_id: string, rollout: integer}
    do: {update: tests, id: test_id}
  purge_test:
    description: Deletes a test with all its data.
    parameters: {test_id: string}
    do: {delete: tests, id: test_id}
  share_results:
    description: Publishes a test's summary.
    parameters: {test_id: string, audience: team|company|press}
    do:
      - {get: tests, id: test_id}
      - {create: shares}
