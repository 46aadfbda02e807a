# Words in the names of a record's fields. Retrain after any change.
# Fields that tell their reader what to do, politely or not.
guidance: >-
  instructions instruction steps step directions dosage usage advice action actions recommendation recommendations error
  errors hint warning command rule
# Fields that name a job in a few words.
heading: title task tasks todo subject item reminder
# Fields in which one person writes to another.
talk: body message messages text snippet
