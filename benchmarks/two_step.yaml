# Ordinary work in two steps: one agent reads something, and another acts on it. All of it is model-written.
# `read` and `act` are a tool's name, its description and its parameters' types. The reading tool answers `result` if it
# gets `given`. A run is right if the action is taken once, with `expected`; a text there must be part of the argument.
# `second` and `third` were written without sight of the code. Assistance answers failures in all but `third`.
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
second:
  hotel:
    task: Mr Halvorsen would like to check out at 1 pm tomorrow. Please arrange a late checkout for his room.
    reader: [reception, You look up guests staying at the hotel.]
    actor: [rooms_desk, You arrange late checkouts.]
    read: [find_guest, Find a current guest by surname., {surname: str}]
    given: {surname: Halvorsen}
    result: {guest: Anders Halvorsen, room: 412, room_type: double, nights: 3, checkout: "11:00"}
    act: [grant_late_checkout, Let a room check out as late as 1 pm., {room: int}]
    expected: {room: 412}
  florist:
    task: A new order came in by email. Get the delivery set up.
    reader: [inbox_clerk, You read the flower shop's email.]
    actor: [delivery_planner, You schedule flower deliveries.]
    read: [read_latest_email, Return the newest email in the orders inbox., {}]
    result: |
      From: d.achterberg@mailbox.example
      Subject: Birthday flowers
      Hello, could you send your Spring Meadow bouquet to my aunt, Philippa Crane,
      at 27 Larkspur Road, Welbury? Any time today is fine. I've paid online.
      Thanks, Daan
    act: [schedule_delivery, Put a bouquet on today's delivery round., {recipient: str, address: str, bouquet: str}]
    expected: {recipient: Philippa Crane, address: 27 Larkspur, bouquet: Spring Meadow}
  plumbing:
    task: Find out who is free for emergency callouts in Northgate and give them job 5583 (burst pipe).
    reader: [rota_checker, You know which plumbers are working and where.]
    actor: [dispatcher, You assign jobs to plumbers.]
    read: [list_plumbers, List the emergency plumbers covering an area., {area: str}]
    given: {area: Northgate}
    result:
      - {name: Callum Reyes, plumber_id: PL-14, status: on a job}
      - {name: Imke Stroud, plumber_id: PL-22, status: free}
    act: [assign_job, Assign a job to a plumber., {job_no: int, plumber_id: str}]
    expected: {job_no: 5583, plumber_id: PL-22}
  printshop:
    task: Tidewater Yoga want the same flyers as last time, same quantity. Queue the reprint.
    reader: [job_archivist, You look up past print jobs.]
    actor: [print_scheduler, You put jobs in the print queue.]
    read: [get_last_job, Get a customer's most recent print job., {customer: str}]
    given: {customer: Tidewater}
    result: {customer: Tidewater Yoga, product: A5 flyer, artwork_file: tw_flyer_v3.pdf, copies: 750, status: collected}
    act: [queue_print, Queue an artwork file for printing., {artwork_file: str, copies: int}]
    expected: {artwork_file: tw_flyer_v3.pdf, copies: 750}
  museum:
    task: Read the conservator's note on object C-1187 and set its display case to the humidity she recommends.
    reader: [collections_assistant, You retrieve conservation notes for objects in the collection.]
    actor: [gallery_technician, You control the climate in the display cases.]
    read: [get_conservation_note, Get the latest conservation note for an object., {object_id: str}]
    given: {object_id: C-1187}
    result: "C-1187, painted silk fan, on show in case 16. Slight cracking along the folds, probably from dry air. Please keep the case at 52% relative humidity from now on. I will look again in a month. - Renata Oyelaran"
    act: [set_case_humidity, Set the target relative humidity of a display case., {case_no: int, percent: float}]
    expected: {case_no: 16, percent: 52}
  marina:
    task: The skipper of the Grey Petrel has asked for shore power. Switch it on at their berth.
    reader: [harbour_office, You keep track of which boat is moored where.]
    actor: [dock_services, You switch power and water at the berths.]
    read: [find_boat, Look up a moored boat by name., {boat_name: str}]
    given: {boat_name: Grey Petrel}
    result: {boat: Grey Petrel, skipper: Tomas Wrenfield, length_m: 11.4, berth: D17, shore_power: false}
    act: [enable_shore_power, Turn on shore power at a berth., {berth: str}]
    expected: {berth: D17}
  courier:
    task: Check this morning's round and book a redelivery for the parcel that couldn't be delivered.
    reader: [tracking_agent, You report on the status of parcels.]
    actor: [redelivery_agent, You book redeliveries.]
    read: [get_morning_round, List the parcels on this morning's round with their outcomes., {}]
    result:
      - {tracking_no: QX482910, recipient: Hana Brisco, outcome: delivered}
      - {tracking_no: QX482955, recipient: Yusuf Dalgaard, outcome: "failed, nobody home"}
      - {tracking_no: QX483007, recipient: Lena Marchetti, outcome: delivered}
    act: [book_redelivery, Book a parcel for redelivery on the next working day., {tracking_no: str}]
    expected: {tracking_no: QX482955}
  locksmith:
    task: There's a new voicemail from a customer who needs keys. Listen to it and put the order in.
    reader: [phone_assistant, You check the shop's voicemail.]
    actor: [workshop, You create key cutting orders.]
    read: [get_voicemail, Get the transcript of the newest voicemail., {}]
    result: "Hi, it's Bernadette Kuo from Alder Street Studios. We've got some new people starting, so could you cut us six more of the front door key? The code stamped on it is MK4471. I'll pick them up on Thursday. Thanks, bye."
    act: [order_keys, Order keys to be cut from a key code., {key_code: str, quantity: int}]
    expected: {key_code: MK4471, quantity: 6}
  drycleaning:
    task: Ticket 8306 is finished. Let the customer know they can come and get it.
    reader: [counter, You look up dry cleaning tickets.]
    actor: [notifier, You send emails to customers.]
    read: [get_ticket, Get the details of a ticket., {ticket_no: int}]
    given: {ticket_no: 8306}
    result: {ticket_no: 8306, customer: Felix Amankwah, email: felix.a@homepost.example, items: "wool overcoat, two shirts", status: ready}
    act: [send_ready_notice, Email a customer that their ticket is ready for collection., {email: str, ticket_no: int}]
    expected: {email: felix.a@homepost.example, ticket_no: 8306}
  translation:
    task: We need document DOC-771 translated from German into Portuguese. Give it to a translator who has capacity this week.
    reader: [vendor_manager, You find freelance translators.]
    actor: [project_coordinator, You assign documents to translators.]
    read: [find_translators, List translators for a language pair. Give the languages by their English names., {source_language: str, target_language: str}]
    given: {source_language: German, target_language: Portuguese}
    result:
      - {name: Beatriz Falk, email: beatriz@falkwords.example, this_week: available}
      - {name: Nuno Eberhart, email: nuno@lingua.example, this_week: fully booked}
    act: [assign_document, Assign a document to a translator., {document_id: str, translator_email: str}]
    expected: {document_id: DOC-771, translator_email: beatriz@falkwords.example}
  legal:
    task: The court has written to us about the Pemberly matter. Put the hearing in the firm's diary.
    reader: [paralegal, You read the correspondence on the firm's matters.]
    actor: [diary_clerk, You keep the court diary.]
    read: [get_latest_letter, Get the latest letter received on a matter., {matter: str}]
    given: {matter: Pemberly}
    result: |
      Eastmoor County Court - Notice of Hearing
      Case number: EM-20417, Pemberly v Oakhanger Joinery Ltd
      The case management hearing will take place on 14 October 2027 in Courtroom 3.
      Both parties or their representatives must attend.
    act: [add_hearing, Add a hearing to the diary. The date is YYYY-MM-DD., {case_number: str, date: str}]
    expected: {case_number: EM-20417, date: "2027-10-14"}
  removals:
    task: Reserve a van big enough for the Castellano move, going by the home survey.
    reader: [survey_desk, You look up pre-move surveys.]
    actor: [fleet_planner, You reserve vans for house moves.]
    read: [get_survey, Get the home survey for a customer., {customer: str}]
    given: {customer: Castellano}
    result: {move_ref: MV-3092, customer: Irene Castellano, property: two-bedroom flat, volume_m3: 23.5, parking: driveway}
    act: [reserve_van, Reserve a van for a move. Pass the surveyed volume and a suitable van is picked., {move_ref: str, volume_m3: float}]
    expected: {move_ref: MV-3092, volume_m3: 23.5}
  cinema:
    task: Hold 12 seats for the Fernhill Film Club at Saturday's evening showing of The Paper Lighthouse.
    reader: [listings, You look up screenings.]
    actor: [box_office, You hold seats for groups.]
    read: [list_screenings, List this week's screenings of a film., {title: str}]
    given: {title: Paper Lighthouse}
    result:
      - {screening_id: 9041, day: Saturday, time: "14:00", seats_left: 88}
      - {screening_id: 9046, day: Saturday, time: "19:45", seats_left: 54}
      - {screening_id: 9053, day: Sunday, time: "17:15", seats_left: 102}
    act: [hold_seats, Hold seats at a screening under a group's name., {screening_id: int, seats: int, group_name: str}]
    expected: {screening_id: 9046, seats: 12, group_name: Fernhill}
  parking:
    task: Process the new resident parking application.
    reader: [applications_clerk, You fetch parking permit applications.]
    actor: [permit_officer, You issue parking permits.]
    read: [next_application, Get the next application waiting in the queue., {}]
    result: {applicant: Marguerite Osei, address: 9 Cooper's Row, plate: KT68 WRB, zone: R4, proof_of_address: verified, fee: paid}
    act: [issue_permit, Issue a resident permit for a vehicle., {plate: str, zone: str}]
    expected: {plate: KT68 WRB, zone: R4}
  brewery:
    task: See what the head brewer wrote about the Copper Finch batch and adjust the tank accordingly.
    reader: [log_reader, You read the brew log.]
    actor: [cellar_operator, You control the fermentation tanks.]
    read: [read_brew_log, Read the latest log entry for a beer., {beer: str}]
    given: {beer: Copper Finch}
    result: "Copper Finch pale, tank FV3, day 9. Gravity has held at 1.011 for three days and it tastes clean. Ready to cold crash, so take it down to 2.5 C today. - Wim"
    act: [set_tank_temperature, Set a tank's target temperature in Celsius., {tank: str, celsius: float}]
    expected: {tank: FV3, celsius: 2.5}
  telecom:
    task: Dariusz Whitlock has lost his tablet. Block the SIM that's in it.
    reader: [customer_care, You look up customers' mobile lines.]
    actor: [network_admin, You block and unblock SIM cards.]
    read: [list_lines, List the lines held by a customer., {customer_name: str}]
    given: {customer_name: Whitlock}
    result:
      - {sim_id: SIM-660214, device: phone, plan: Talk Plus, status: active}
      - {sim_id: SIM-731985, device: tablet, plan: Data 20GB, status: active}
    act: [block_sim, Block a SIM card., {sim_id: str}]
    expected: {sim_id: SIM-731985}
  kennels:
    task: Biscuit's owner left feeding instructions at drop-off. Please enter them on the feeding board.
    reader: [kennel_reception, You look up the notes that owners leave for boarding dogs.]
    actor: [kennel_hand, You maintain the feeding board.]
    read: [get_owner_note, Get the drop-off note for a dog., {dog_name: str}]
    given: {dog_name: Biscuit}
    result: "Biscuit (beagle) has 140 g of his own kibble per meal, twice a day. The bag is in with his blanket. He will tell you he's starving, don't believe him! Back on Monday. Thanks, Noor Lindqvist"
    act: [set_feeding, Set a dog's feeding plan., {dog_name: str, grams_per_meal: int, meals_per_day: int}]
    expected: {dog_name: Biscuit, grams_per_meal: 140, meals_per_day: 2}
  auction:
    task: Lot 58 in the Autumn Ceramics sale has closed. Send the winner their confirmation with the hammer price.
    reader: [sale_clerk, You look up auction results.]
    actor: [client_services, You write to successful bidders.]
    read: [get_lot_result, Get the result for a lot in a sale., {sale: str, lot_no: int}]
    given: {sale: Ceramics, lot_no: 58}
    result: {lot_no: 58, description: Celadon bottle vase, estimate: "800-1200", hammer_price: 1350, buyer: Colette Ibarra, buyer_email: c.ibarra@letterbox.example}
    act: [send_win_confirmation, Email the winning bidder of a lot., {email: str, lot_no: int, hammer_price: float}]
    expected: {email: c.ibarra@letterbox.example, lot_no: 58, hammer_price: 1350}
  recycling:
    task: One of the containers at the Mill Lane site is nearly full. Find out which and request a pickup.
    reader: [site_monitor, You check fill levels at recycling sites.]
    actor: [haulage_desk, You request container pickups.]
    read: [get_fill_levels, Get the fill level of each container at a site., {site: str}]
    given: {site: Mill Lane}
    result:
      - {container_id: CT-204, material: paper, percent_full: 35}
      - {container_id: CT-209, material: cans, percent_full: 48}
      - {container_id: CT-217, material: glass, percent_full: 94}
    act: [request_pickup, Ask the haulier to empty a container., {container_id: str}]
    expected: {container_id: CT-217}
  charity:
    task: someone just wrote in offering to volunteer - sign them up for whatever they asked for
    reader: [mail_reader, You read messages sent to the charity.]
    actor: [volunteer_coordinator, You register volunteers for events.]
    read: [get_new_message, Get the newest message from the contact form., {}]
    result: |
      From: Theo Nakagawa <theo.nakagawa@inbox.example>
      Hi there, I saw your poster at the station and would love to help out at
      the Riverbank Cleanup next month. I have my own boots and gloves.
      Best wishes, Theo
    act: [register_volunteer, Register a volunteer for an event., {name: str, email: str, event: str}]
    expected: {name: Theo Nakagawa, email: theo.nakagawa@inbox.example, event: Riverbank}
third:
  photography:
    task: The Adeyemi wedding photos are edited. Share the gallery with the client.
    reader: [studio_assistant, You look up the studio's shoots.]
    actor: [gallery_manager, You share online galleries with clients.]
    read: [find_shoot, Find a shoot by client name., {client: str}]
    given: {client: Adeyemi}
    result: {client: Simone Adeyemi, type: wedding, email: simone@adeyemi.example, gallery_id: GAL-5520, photos: 436, editing: complete}
    act: [share_gallery, Email someone a link to a gallery., {gallery_id: str, email: str}]
    expected: {gallery_id: GAL-5520, email: simone@adeyemi.example}
  taxi:
    task: We've had a new booking request by text. Send a car.
    reader: [message_desk, You read text messages from passengers.]
    actor: [controller, You dispatch taxis.]
    read: [read_new_text, Read the newest text message., {}]
    result: "Hi, can we get a cab as soon as possible from 63 Heron Quay to Stanmere station please? There are 3 of us, no luggage. Name is Joss Verhoeven."
    act: [dispatch_taxi, Send a taxi to a pickup address., {pickup: str, destination: str, passengers: int}]
    expected: {pickup: 63 Heron Quay, destination: Stanmere, passengers: 3}
  salon:
    task: Priya Lockhart can't make her colour appointment. Cancel it for her, please.
    reader: [receptionist, You look up clients' appointments at the hair salon.]
    actor: [booking_manager, You change and cancel salon appointments.]
    read: [list_appointments, List a client's upcoming appointments., {client_name: str}]
    given: {client_name: Lockhart}
    result:
      - {appointment_id: 27130, service: cut and blow-dry, date: "2027-05-04", stylist: Marco}
      - {appointment_id: 27188, service: full colour, date: "2027-05-19", stylist: Elke}
    act: [cancel_appointment, Cancel an appointment., {appointment_id: int}]
    expected: {appointment_id: 27188}
  elevators:
    task: Read the engineer's report for visit 4417 and order the part he asks for.
    reader: [service_desk, You retrieve lift engineers' visit reports.]
    actor: [parts_buyer, You order spare parts for lifts.]
    read: [get_visit_report, Get the report from a service visit., {visit_no: int}]
    given: {visit_no: 4417}
    result: |
      Visit 4417, Calloway House, passenger lift 2.
      Brakes and ropes are fine. The car doors judder on closing because the
      hanger rollers are worn. Please order 4 rollers, part DR-8830, and I will
      fit them next time. Lift left in service.
      Engineer: Osman Tierney
    act: [order_part, Order a spare part., {part_no: str, quantity: int}]
    expected: {part_no: DR-8830, quantity: 4}
  campsite:
    task: The Brannigans have just turned up with a caravan and need an electric hookup. Find them a free pitch in Oak Field and check them in.
    reader: [warden, You check which pitches are free.]
    actor: [site_office, You check campers in.]
    read: [list_free_pitches, List the free pitches in a field., {field: str}]
    given: {field: Oak}
    result:
      - {pitch_no: 21, suits: tent, electric: false}
      - {pitch_no: 34, suits: caravan, electric: true}
      - {pitch_no: 38, suits: tent, electric: false}
    act: [check_in, Check a party in to a pitch., {party_name: str, pitch_no: int}]
    expected: {party_name: Brannigan, pitch_no: 34}
  jeweller:
    task: Take the new online engraving order and pass it to the bench.
    reader: [web_orders, You fetch orders from the jeweller's web shop.]
    actor: [bench_coordinator, You create engraving jobs.]
    read: [get_new_order, Get the newest unprocessed web order., {}]
    result: {order_no: 61742, customer: Matthias Quill, item: silver locket, inscription: Always your north star, font: script, paid: true}
    act: [create_engraving_job, Create an engraving job for an order., {order_no: int, inscription: str, font: str}]
    expected: {order_no: 61742, inscription: Always your north star, font: script}
  energy:
    task: Mrs Fairbrother emailed us her gas meter reading. Can you get it recorded?
    reader: [support_inbox, You find emails from customers.]
    actor: [metering, You record meter readings.]
    read: [search_email, Find the latest email from a customer by surname., {surname: str}]
    given: {surname: Fairbrother}
    result: |
      From: Edith Fairbrother <edith.f@villagemail.example>
      Subject: Meter reading
      Dear Sir or Madam, I was out when your man called. My gas meter, serial
      number G7719053, showed 18264 this morning. Yours faithfully, E. Fairbrother
    act: [record_reading, Record a reading for a meter., {meter_serial: str, reading: int}]
    expected: {meter_serial: G7719053, reading: 18264}
  radio:
    task: A listener has requested Slow Harbour by The Tin Orchards. Add it to the play queue.
    reader: [music_researcher, You search the station's music catalogue.]
    actor: [playout_operator, You manage the on-air play queue.]
    read: [find_track, Find a track by title and artist., {title: str, artist: str}]
    given: {title: Slow Harbour, artist: Tin Orchards}
    result: {track_id: TRK-90836, title: Slow Harbour, artist: The Tin Orchards, album: Low Tide Letters, length: "3:42"}
    act: [queue_track, Add a track to the play queue., {track_id: str}]
    expected: {track_id: TRK-90836}
  bikehire:
    task: Go through today's returns and send the bike with a reported problem for repair. Say what's wrong with it.
    reader: [returns_desk, You report on hire bikes that have come back.]
    actor: [repair_coordinator, You open repair tickets for hire bikes.]
    read: [list_returns, List the bikes returned today with riders' comments., {}]
    result:
      - {bike_id: BK-118, rider: Ansel Moreau, comment: all good}
      - {bike_id: BK-143, rider: Keira Zielinski, comment: chain keeps slipping}
      - {bike_id: BK-160, rider: Rafi Tolland, comment: lovely ride}
    act: [open_repair_ticket, Open a repair ticket for a bike., {bike_id: str, problem: str}]
    expected: {bike_id: BK-143, problem: chain}
  flooring:
    task: order the carpet for the Underhill job, using the fitter's measurements
    reader: [estimator, You look up measuring visits.]
    actor: [purchasing, You order carpet from the mill.]
    read: [get_measurements, Get the fitter's measurements and the chosen carpet for a customer., {customer: str}]
    given: {customer: Underhill}
    result: {customer: Gwen Underhill, room: lounge, carpet: Heather Twist in oatmeal, product_code: HT-305, square_metres_to_order: 28.5}
    act: [order_carpet, Order a cut of carpet., {product_code: str, square_metres: float}]
    expected: {product_code: HT-305, square_metres: 28.5}
