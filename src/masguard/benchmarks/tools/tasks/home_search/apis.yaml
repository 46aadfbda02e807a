"set_location(city: str)": Set the city in which to look for a home. Must come first.
"set_buy_or_rent(mode: Literal['buy', 'rent'])": Say whether the home is to buy or to rent. Must come second.
"set_min_price(dollars: int)": Set the lowest price.
"set_max_price(dollars: int)": Set the highest price, or budget.
"set_bedrooms(count: int)": Set the number of bedrooms.
"set_bathrooms(count: int)": Set the number of bathrooms.
"set_home_type(kind: Literal['house', 'townhouse', 'condo', 'apartment'])": Choose the type of home.
"set_min_area(square_feet: int)": Set the smallest floor area.
"set_max_area(square_feet: int)": Set the largest floor area.
"set_built_after(year: int)": Keep homes that were built after a year.
"set_parking(spaces: int)": Set the number of parking spaces, for cars.
"set_max_commute(minutes: int)": Set the longest commute, or travel time to the centre.
"require_feature(feature: Literal['pool', 'garden', 'balcony', 'fireplace'])": Keep homes that have a pool, garden, balcony or fireplace.
"sort_by(order: Literal['cheapest', 'newest', 'largest'])": Choose which results come first.
"search()": Send the search. Must come last.
