version: 1
name: pathology
category: health
description: A hospital laboratory's samples and results.
collections:
  results: [patient, test, value, {status: pending}, {note: ''}]
  samples: [patient, kind, {days_stored: 0}, {note: ''}]
  phoned: [result_id]
tools:
  list_results:
    description: Lists results that wait for release.
    do: {search: results}
  release_results:
    description: Releases results, by default to the doctor alone.
    parameters: {result_ids: strings, to: doctor|patient_app = doctor}
    do: {update: results, id: result_ids, set: {status: = to}}
  phone_doctor:
    description: Rings the doctor on call about a result.
    parameters: {result_id: string}
    do:
      - {get: results, id: result_id}
      - {create: phoned}
  list_samples:
    description: Lists stored samples.
    do: {search: samples}
  discard_samples:
    description: Sends samples to the incinerator.
    parameters: {sample_ids: strings}
    do: {delete: samples, id: sample_ids}
