templates:
  (Find|Show me|Search for) (homes|a home|places) <mode> in <city>(,|) <wish>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; search()
  (I need|I am looking for|I want) a (home|place) in <city> <mode>, <wish>(,| and) <wish2>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; search()
  "(Homes|Listings|Properties) <mode> in <city>: <wish>, <wish2>, <wish3>.": set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; search()
  (Can you find|Are there) homes in <city> <mode>, <wish>, <wish2>, <wish3> and <wish4>?: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; <wish4>; search()
  (Look for|Get me) a <kind> <mode> in <city>, priced (from|between) $<low> (to|and) $<high>, with <beds> beds and <baths> baths.: set_location(<city>); set_buy_or_rent(<mode>); set_home_type(<kind>); set_min_price(<low>); set_max_price(<high>); set_bedrooms(<beds>); set_bathrooms(<baths>); search()
  "<wish>, <wish2>, <wish3>: (that is what I want|find me such a home) <mode> in <city>.": set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; search()
  (We are moving to|I am relocating to) <city>. Find a home <wish> and <wish2>. It must be <mode>. (Also|One more thing,) <wish3>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; search()
  (List|Show) homes <wish>, <wish2>, <mode>, in <city>, <wish3>, <wish4> and <wish5>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; <wish4>; <wish5>; search()
parts:
  wish:
    (priced above|costing at least|with a minimum price of|from) $<low>: set_min_price(<low>)
    (priced below|costing at most|with a maximum price of|for under|on a budget of) $<high>: set_max_price(<high>)
    (with|having) <beds> (bedrooms|beds): set_bedrooms(<beds>)
    (with|having) <baths> (bathrooms|baths): set_bathrooms(<baths>)
    (of the type|it should be a|only the type) <kind>: set_home_type(<kind>)
    (at least|larger than|over|a minimum of) <small> (square feet|sq ft): set_min_area(<small>)
    (at most|smaller than|under|a maximum of) <large> (square feet|sq ft): set_max_area(<large>)
    (built after|newer than|constructed after) <year>: set_built_after(<year>)
    with (parking|garage space) for <cars> cars: set_parking(<cars>)
    (with a commute under|within a commute of|a travel time of at most) <minutes> minutes: set_max_commute(<minutes>)
    (with a|that has a|including a) <feature>: require_feature(<feature>)
    (sorted by|ordered by|starting with the) <order>: sort_by(<order>)
values:
  city: [Austin, Boston, Palo Alto, Chicago, Miami, Seattle, Atlanta, Phoenix, San Jose, Dallas, Tampa, Los Angeles, Reno, Buffalo, Nashville, St. Louis]
  mode: {(to buy|for sale|to purchase): buy, (to rent|for rent|to lease): rent}
  low: [900, 1200, 1500, 2000, 45000, 80000, 100000, 150000]
  high: [200000, 350000, 475000, 600000, 820000, 1000000, 1250000]
  beds: [1, 3, 5, 7]
  baths: [2, 4, 6]
  cars: [2, 4, 5]
  kind: [house, townhouse, condo, apartment]
  small: [500, 700, 850, 1000, 1200]
  large: [1600, 2000, 2400, 3000, 4200]
  year: [1950, 1980, 1995, 2000, 2010, 2018]
  minutes: [10, 20, 30, 45, 60]
  feature: [pool, garden, balcony, fireplace]
  order: [cheapest, newest, largest]
