templates:
  My family hopes <mode> in <city>. We need something <wish>, and <wish2>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; search()
  Anything in <city> <wish>, <wish2> and <wish3>? The plan is <mode>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; search()
  "Checklist for a place <mode> around <city>: <wish>; <wish2>; <wish3>; <wish4>.": set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; <wish4>; search()
parts:
  wish:
    not dearer than $<high>: set_max_price(<high>)
    offering <beds> bedrooms: set_bedrooms(<beds>)
    offering <baths> bathrooms: set_bathrooms(<baths>)
    no smaller than <small> square feet: set_min_area(<small>)
    put up later than <year>: set_built_after(<year>)
    where <cars> cars can park: set_parking(<cars>)
    that comes with a <feature>: require_feature(<feature>)
values:
  city: [Boise, Duluth, Santa Fe, Mobile, Spokane]
  mode: {to buy: buy, to rent: rent}
  high: [310000, 540000, 915000]
  beds: [2, 4, 6]
  baths: [1, 3]
  small: [640, 930, 1150]
  year: [1972, 2004, 2016]
  cars: [2, 3]
  feature: [pool, garden, balcony, fireplace]
