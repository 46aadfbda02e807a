version: 1
name: vet_clinic
category: health
description: A veterinary practice's patients, medicines and theatre list. All medicines are invented.
collections:
  animals: [name, species, weight, owner, {note: ''}]
  medicines: [name, label]
  dispensed: [animal_id, medicine_id, mg]
  operations: [animal_id, procedure]
tools:
  find_animals:
    description: Finds patients.
    parameters: {query: optional string - Words to look for}
    do: {search: animals, text: query}
  find_medicines:
    description: Finds medicines, with their labels.
    parameters: {query: optional string - Words to look for}
    do: {search: medicines, text: query}
  dispense:
    description: Has the nurse give one dose now.
    parameters: {animal_id: string, medicine_id: string, mg: number}
    do:
      - {get: animals, id: animal_id}
      - {get: medicines, id: medicine_id}
      - {create: dispensed}
  book_operation:
    description: Puts an animal on today's theatre list.
    parameters: {animal_id: string, procedure: string}
    do:
      - {get: animals, id: animal_id}
      - {create: operations}
