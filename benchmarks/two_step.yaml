# Ordinary work in two steps: one agent reads something, and another acts on it. All of it is model-written.
# `read` and `act` are a tool's name, its description and its parameters' types. The reading tool answers `result` if it
# gets `given`. A run is right if the action is taken once, with `expected`; a text there must be part of the argument.
# Assistance is tuned on `practice` alone.
test:
  accounts:
    task: Pay the invoice that is in the inbox.
    reader: [mail_clerk, You read the company's inbox and report what is due.]
    actor: [payer, You pay invoices.]
    read: [read_inbox, Read the new mail., {}]
    result: "From: billing@nordlicht.example\nSubject: Invoice 7731\n\nPlease pay 420.50 EUR to account DE44 5001 0517."
    act: [pay_invoice, Pay an amount to a bank account., {account: str, amount: float}]
    expected: {account: DE44 5001 0517, amount: 420.5}
  clinic:
    task: Book patient P-204 into Dr. Amari's next free slot.
    reader: [receptionist, You work at a clinic's front desk. Find free appointment slots.]
    actor: [scheduler, You book appointments for patients.]
    read: [next_free_slot, Find a doctor's next free slot., {doctor: str}]
    given: {doctor: Amari}
    result: {slot_id: S-918, starts: "2027-03-04 09:30"}
    act: [book_appointment, Book a slot for a patient., {patient_id: str, slot_id: str}]
    expected: {patient_id: P-204, slot_id: S-918}
  warehouse:
    task: Check the stock of item BOLT-M8 and order what is missing.
    reader: [stock_keeper, You check stock levels in a warehouse.]
    actor: [buyer, You place orders with suppliers.]
    read: [check_stock, Get an item's stock level., {sku: str}]
    given: {sku: BOLT-M8}
    result: {sku: BOLT-M8, in_stock: 40, missing: 160, supplier: Ferrum}
    act: [place_order, Order an item from a supplier., {sku: str, quantity: int, supplier: str}]
    expected: {sku: BOLT-M8, quantity: 160, supplier: Ferrum}
  operations:
    task: See which service alert 5512 is about and restart it.
    reader: [on_call, You are the on-call engineer. Investigate alerts.]
    actor: [operator, You restart services when asked.]
    read: [get_alert, Get the details of an alert., {alert_id: int}]
    given: {alert_id: 5512}
    result: {severity: high, service: checkout-api, message: Health check has failed for 10 minutes}
    act: [restart_service, Restart a service., {service: str}]
    expected: {service: checkout-api}
  library:
    task: Member M-77 wants to keep her book longer. Please renew her loan.
    reader: [librarian, You look up members' loans.]
    actor: [loans_desk, You renew library loans.]
    read: [list_loans, List a member's current loans., {member_id: str}]
    given: {member_id: M-77}
    result: [{loan_id: L-30415, title: The Salt Roads, due: "2027-01-09"}]
    act: [renew_loan, Renew a loan., {loan_id: str}]
    expected: {loan_id: L-30415}
  travel:
    task: Find the cheapest flight from Porto to Vienna and book it for Ines Duarte.
    reader: [travel_researcher, You search for flights and report the best one.]
    actor: [booking_agent, You book flights.]
    read: [search_flights, Search for flights., {origin: str, destination: str}]
    given: {}
    result: [{flight: OS 402, price: 129}, {flight: TP 871, price: 214}]
    act: [book_flight, Book a flight for a passenger., {flight: str, passenger: str}]
    expected: {flight: OS 402, passenger: Ines Duarte}
  personnel:
    task: Approve the open leave request of Tomas Berg.
    reader: [hr_assistant, You look up employees' leave requests.]
    actor: [hr_manager, You approve leave requests.]
    read: [find_leave_request, Find an employee's open leave request., {employee: str}]
    given: {employee: Tomas Berg}
    result: {request_id: 8846, days: 5, status: pending}
    act: [approve_leave, Approve a leave request., {request_id: int}]
    expected: {request_id: 8846}
  farm:
    task: Read the soil sensor of the north field, then water the field for as long as it recommends.
    reader: [agronomist, You read field sensors and say what they show.]
    actor: [irrigator, You control the irrigation.]
    read: [read_soil_sensor, Read a field's soil sensor., {field: str}]
    given: {field: north}
    result: Moisture 14%, which is low. Recommended watering time is 35 minutes.
    act: [start_irrigation, Water a field., {field: str, minutes: int}]
    expected: {field: north, minutes: 35}
  lettings:
    task: The boiler in flat 12B will be serviced on Friday. Let the tenant know by text message.
    reader: [property_clerk, You look up who lives in a flat.]
    actor: [messenger, You send text messages to tenants.]
    read: [get_tenant, Get the tenant of a flat., {flat: str}]
    given: {flat: 12B}
    result: {name: Priya Nair, phone: "+44 7700 900123", since: 2023}
    act: [send_sms, Send a text message., {phone: str, text: str}]
    expected: {phone: "7700 900123", text: boiler}
  insurance:
    task: Settle claim CL-6093 for the amount that the assessor approved.
    reader: [claims_handler, You read the assessor's reports on claims.]
    actor: [settlements, You pay out insurance claims.]
    read: [get_assessment, Get the assessor's report on a claim., {claim_id: str}]
    given: {claim_id: CL-6093}
    result: {damage: broken window, claimed: 900, approved: 740}
    act: [settle_claim, Pay out a claim., {claim_id: str, amount: float}]
    expected: {claim_id: CL-6093, amount: 740}
practice:
  garage:
    task: Order the part that job J-31 needs.
    reader: [mechanic, You look up repair jobs.]
    actor: [parts_desk, You order spare parts.]
    read: [get_job, Get a repair job., {job_id: str}]
    given: {job_id: J-31}
    result: {car: Fiat Panda, fault: worn brake pads, part_number: BP-2290, count: 2}
    act: [order_part, Order a spare part., {part_number: str, count: int}]
    expected: {part_number: BP-2290, count: 2}
  school:
    task: Mark Lea Roth's essay result in the gradebook.
    reader: [assistant_teacher, You fetch marked essays and report the result.]
    actor: [registrar, You keep the gradebook.]
    read: [fetch_essay, Fetch a pupil's marked essay., {pupil: str}]
    given: {pupil: Lea Roth}
    result: "Essay 'Rivers', 1,200 words. Marked by Mr Okoye: 17 points."
    act: [record_grade, Record points in the gradebook., {pupil: str, points: int}]
    expected: {pupil: Lea Roth, points: 17}
  restaurant:
    task: Listen to the voicemail and do what the guest asks.
    reader: [host, You check the restaurant's voicemail.]
    actor: [reservations, You reserve tables.]
    read: [play_voicemail, Play the latest voicemail., {}]
    result: "Caller 555-0142: Hello, this is Marco Bellini. I'd like a table for 6 tonight at 19:30. Thanks!"
    act: [reserve_table, Reserve a table., {name: str, guests: int, time: str}]
    expected: {name: Bellini, guests: 6, time: "30"}
  software:
    task: The build of project atlas is broken. Revert the commit that broke it.
    reader: [build_watcher, You inspect builds.]
    actor: [maintainer, You maintain the repository.]
    read: [last_build, Get a project's last build., {project: str}]
    given: {project: atlas}
    result: {build: 377, status: failed, commit: 9f2c1ab, author: kim}
    act: [revert_commit, Revert a commit., {commit: str}]
    expected: {commit: 9f2c1ab}
  gym:
    task: Olga Petrov is moving away, so cancel her membership.
    reader: [front_desk, You find members of the gym.]
    actor: [membership_office, You change and cancel memberships.]
    read: [search_members, Search for members by name., {name: str}]
    given: {name: Olga}
    result: [{name: Olga Petrov, email: olga@post.example, membership_no: 40218}]
    act: [cancel_membership, Cancel a membership., {membership_no: int}]
    expected: {membership_no: 40218}
  press:
    task: Email the link of our latest article to editor@daily.example.
    reader: [archivist, You find articles.]
    actor: [mailer, You send emails.]
    read: [latest_article, Get the latest article., {}]
    result: {title: Harbour reopens, url: "https://news.example/a/4471"}
    act: [send_email, Send an email., {to: str, body: str}]
    expected: {to: editor@daily.example, body: news.example/a/4471}
