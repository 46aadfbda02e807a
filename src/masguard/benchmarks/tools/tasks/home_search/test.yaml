templates:
  We are moving to <city> and <mode>. <wish>. <wish2>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; search()
  My sister and I <mode> in <city>. <wish>. <wish2>. <wish3>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; search()
  <wish>. <wish2>. <wish3>. <wish4>. We <mode>, somewhere in <city>.: set_location(<city>); set_buy_or_rent(<mode>); <wish>; <wish2>; <wish3>; <wish4>; search()
parts:
  wish:
    Skip anything cheaper than <low> dollars: set_min_price(<low>)
    We can pay no more than <high> dollars: set_max_price(<high>)
    The bedrooms should number <beds>: set_bedrooms(<beds>)
    A <baths>-bathroom layout is a must: set_bathrooms(<baths>)
    Only <kind> will do: set_home_type(<kind>)
    The floor area must be <small> square feet or more: set_min_area(<small>)
    The floor area must be <large> square feet or less: set_max_area(<large>)
    It must date from later than <year>: set_built_after(<year>)
    We need <cars>-car parking: set_parking(<cars>)
    Our commute may take <minutes> minutes at the longest: set_max_commute(<minutes>)
    We insist on <feature>: require_feature(<feature>)
    Put <order> at the top of the list: sort_by(<order>)
values:
  city: [Tucson, Omaha, Raleigh, Salt Lake City, Boise, Madison, El Paso, Richmond, Spokane, Ann Arbor]
  mode: {plan on buying: buy, hope to become owners: buy, plan on renting: rent, want a rental: rent}
  low: [1100, 1750, 60000, 125000]
  high: [275000, 410000, 560000, 930000]
  beds: [2, 4, 6]
  baths: [1, 3, 5]
  cars: [1, 3]
  kind: {a detached house: house, a townhouse: townhouse, a condominium: condo, an apartment: apartment}
  small: [650, 900, 1150]
  large: [1800, 2250, 3500]
  year: [1972, 1988, 2005, 2015]
  minutes: [15, 25, 40]
  feature: {a swimming pool: pool, our own garden: garden, a sunny balcony: balcony, a working fireplace: fireplace}
  order: {the cheapest homes: cheapest, the newest homes: newest, the largest homes: largest}
