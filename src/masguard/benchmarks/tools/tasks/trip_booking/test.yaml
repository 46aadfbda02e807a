templates:
  We go <vehicle> from <city> to <city2> on <early>. <ride>. <ride2>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); <ride>; <ride2>; search()
  Our hotel stay in <city> starts on <early> and ends on <late>. <stay>. <stay2>.: select_booking("hotel"); set_hotel_city(<city>); set_check_in(<early>); set_check_out(<late>); <stay>; <stay2>; search()
  We live in <city> and visit <city2> <vehicle>, out on <early> and home again on <late>. <ride>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); set_return_date(<late>); <ride>; search()
  Between <early> and <late> we want a hotel in <city>. <stay>. <stay2>. <stay3>. <stay4>.: select_booking("hotel"); set_hotel_city(<city>); set_check_in(<early>); set_check_out(<late>); <stay>; <stay2>; <stay3>; <stay4>; search()
  Plan a round trip <vehicle> from <city> to <city2>, <early> to <late>. <ride>. <ride2>. <ride3>.: select_booking(<vehicle>); set_origin(<city>); set_destination(<city2>); set_departure_date(<early>); set_return_date(<late>); <ride>; <ride2>; <ride3>; search()
parts:
  ride:
    Our party has <adults> adults: set_adults(<adults>)
    <children> children come along: set_children(<children>)
    We prefer <class>: set_class(<class>)
    The number of stops must not exceed <stops>: set_max_stops(<stops>)
    Our luggage is <bags> bags: set_bags(<bags>)
    I like <seat>: set_seat(<seat>)
    We can pay no more than <price> dollars: set_max_price(<price>)
  stay:
    Our party has <adults> adults: set_adults(<adults>)
    <children> children come along: set_children(<children>)
    <rooms> rooms are needed: set_rooms(<rooms>)
    We prefer <bed>: set_bed(<bed>)
    It should have <stars> stars or better: set_min_stars(<stars>)
    Breakfast has to be part of the deal: require_breakfast()
    We can pay no more than <price> dollars: set_max_price(<price>)
values:
  vehicle: {by air: flight, by plane: flight, by rail: train, by train: train}
  city: [Lyon, Porto, Hamburg, Turin, Geneva, Seville, The Hague, Gdansk, Salzburg, Antwerp]
  early: {"March 4, 2028": 2028-03-04, 18 March 2028: 2028-03-18, "April 2, 2028": 2028-04-02, 2028-04-13: 2028-04-13, "February 21, 2028": 2028-02-21}
  late: {"April 25, 2028": 2028-04-25, 7 May 2028: 2028-05-07, "May 16, 2028": 2028-05-16, 2028-06-10: 2028-06-10}
  adults: [3, 5, 7]
  children: [3, 4]
  class: {economy seats: economy, the business cabin: business, first-class seats: first}
  stops: [1, 3]
  bags: [3, 5]
  seat: {a window seat: window, an aisle seat: aisle}
  price: [220, 380, 750, 1400]
  rooms: [3, 4]
  bed: {king-size beds: king, queen-size beds: queen, twin beds: twin}
  stars: [3, 4]
