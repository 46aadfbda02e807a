"select_booking(kind: Literal['flight', 'train', 'hotel'])": Choose what to book. Must come first.
"set_origin(city: str)": Set the city from which a flight or train leaves.
"set_destination(city: str)": Set the city to which a flight or train goes.
"set_departure_date(date: str)": Set the day on which a flight or train leaves.
"set_return_date(date: str)": Set the day of the journey back. Needs the departure date first.
"set_adults(count: int)": Set the number of adults.
"set_children(count: int)": Set the number of children.
"set_class(travel_class: Literal['economy', 'business', 'first'])": Choose the class of a flight or train ticket.
"set_max_stops(count: int)": Set the most stops or changes of a flight or train.
"set_bags(count: int)": Set the number of bags or suitcases on a flight or train.
"set_seat(seat: Literal['window', 'aisle'])": Choose the seat on a flight or train.
"set_hotel_city(city: str)": Set the city of the hotel.
"set_check_in(date: str)": Set the day of arrival at the hotel.
"set_check_out(date: str)": Set the day of leaving the hotel. Needs the check-in date first.
"set_rooms(count: int)": Set the number of hotel rooms.
"set_bed(bed: Literal['king', 'queen', 'twin'])": Choose the bed in the hotel room.
"set_min_stars(stars: int)": Set the lowest star rating of the hotel.
"require_breakfast()": Keep hotels that include breakfast.
"set_max_price(dollars: int)": Set the highest price, or budget.
"search()": Send the search. Must come last.
