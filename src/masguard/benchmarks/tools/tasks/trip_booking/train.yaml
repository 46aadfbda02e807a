templates:
  (Book|Find|I need) a <vehicle> from <city> to <city2> on <early>, <ride>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); <ride>; search()
  (Book|Find|I need) a hotel in <city> from <early> (to|until) <late>, <stay>.: select_booking("hotel"); set_hotel_city(<city>); set_check_in(<early>); set_check_out(<late>); <stay>; search()
  (Search for|Get me) a <vehicle> to <city2> from <city>, (leaving|departing) <early> and (returning|back on) <late>, <ride> and <ride2>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); set_return_date(<late>); <ride>; <ride2>; search()
  (Search for|Reserve) a hotel in <city>, (check-in|arriving) <early>, (check-out|leaving) <late>, <stay>, <stay2> and <stay3>.: select_booking("hotel"); set_hotel_city(<city>); set_check_in(<early>); set_check_out(<late>); <stay>; <stay2>; <stay3>; search()
  (I want|Look for) a <vehicle> on <early> from <city> to <city2>, <ride>, <ride2>, <ride3>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); <ride>; <ride2>; <ride3>; search()
  (We go|I travel) from <city> to <city2>, <ride>. (Make it|Find) a <vehicle> on <early>, <ride2>. The way back is on <late>, <ride3>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); set_return_date(<late>); <ride>; <ride2>; <ride3>; search()
  (Between|From) <early> (and|to) <late> we need a hotel, <stay> and <stay2>. The city is <city>. (Also|One more thing,) <stay3>, <stay4>.: select_booking("hotel"); set_hotel_city(<city>); set_check_in(<early>); set_check_out(<late>); <stay>; <stay2>; <stay3>; <stay4>; search()
parts:
  ride:
    (for|tickets for) <adults> adults: set_adults(<adults>)
    (with|bringing) <children> (children|kids): set_children(<children>)
    (in|travelling) <class> class: set_class(<class>)
    (at most|with up to) <stops> (stops|changes): set_max_stops(<stops>)
    (with|carrying) <bags> (bags|suitcases): set_bags(<bags>)
    (seat by the|sitting at the|seat type) <seat>: set_seat(<seat>)
    (for under|at most|on a budget of) $<price>: set_max_price(<price>)
  stay:
    (for|sleeping) <adults> adults: set_adults(<adults>)
    (with|bringing) <children> (children|kids): set_children(<children>)
    (with|taking) <rooms> rooms: set_rooms(<rooms>)
    (with a|sleeping in a) <bed> bed: set_bed(<bed>)
    (at least|rated no lower than) <stars> stars: set_min_stars(<stars>)
    (with breakfast|breakfast included): require_breakfast()
    (for under|at most|on a budget of) $<price>: set_max_price(<price>)
values:
  vehicle: {(flight|plane ticket): flight, (train|train ticket): train}
  city: [Paris, Rome, Berlin, Madrid, Chicago, Boston, New York, Vienna, Prague, Shanghai, Beijing, Zurich, Milan, San Francisco, Munich, Brussels]
  early: {"January 5, 2027": 2027-01-05, 14 February 2027: 2027-02-14, "March 22, 2027": 2027-03-22, 2027-04-09: 2027-04-09, "May 30, 2027": 2027-05-30, 1 June 2027: 2027-06-01, "April 17, 2027": 2027-04-17, 2027-02-26: 2027-02-26, "June 11, 2027": 2027-06-11}
  late: {"July 3, 2027": 2027-07-03, 19 August 2027: 2027-08-19, "September 8, 2027": 2027-09-08, 2027-10-12: 2027-10-12, "November 27, 2027": 2027-11-27, 6 December 2027: 2027-12-06, "October 24, 2027": 2027-10-24, "July 15, 2027": 2027-07-15}
  adults: [2, 4, 6, 8]
  children: [2, 5, 6]
  class: [economy, business, first]
  stops: [0, 2, 4]
  bags: [2, 4, 6]
  seat: [window, aisle]
  price: [150, 300, 450, 600, 900, 1200]
  rooms: [2, 5, 6]
  bed: [king, queen, twin]
  stars: [2, 5]
