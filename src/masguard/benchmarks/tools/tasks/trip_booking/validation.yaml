templates:
  On <early> I must get from <city> to <city2> by <vehicle>, <ride> and <ride2>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); <ride>; <ride2>; search()
  Round trip by <vehicle>, <city> to <city2>, out on <early> and home on <late>, <ride>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); set_return_date(<late>); <ride>; search()
  Where can we sleep in <city>? A hotel, <stay> and <stay2>, first night <early>, gone on <late>.: select_booking("hotel"); set_hotel_city(<city>); set_check_in(<early>); set_check_out(<late>); <stay>; <stay2>; search()
parts:
  ride:
    a party of <adults> adults: set_adults(<adults>)
    <bags> bags to check: set_bags(<bags>)
    seated in <class> class: set_class(<class>)
    not dearer than $<price>: set_max_price(<price>)
  stay:
    a party of <adults> adults: set_adults(<adults>)
    <rooms> rooms in all: set_rooms(<rooms>)
    breakfast is a must: require_breakfast()
    <stars> stars or better: set_min_stars(<stars>)
values:
  vehicle: {air: flight, rail: train}
  city: [Graz, Lyon, Gdansk, Turin, Ghent]
  early: {"February 9, 2027": 2027-02-09, 23 April 2027: 2027-04-23, 2027-03-16: 2027-03-16}
  late: {"August 2, 2027": 2027-08-02, 18 September 2027: 2027-09-18}
  adults: [3, 5]
  bags: [3, 5]
  class: [economy, business, first]
  price: [240, 780]
  rooms: [3, 4]
  stars: [3, 4]
