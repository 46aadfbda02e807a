templates:
  How is the weather in <city> at the moment? Report it <units> and <lang>.: weather_by_city(<city>, units=<units>, lang=<lang>)
  What will the weather do in <city> over <days> days? Report it <units>.: forecast_by_city(<city>, days=<days>, units=<units>)
  My zip code is <zip>. What is it like outside right now, <lang> and <units>?: weather_by_zip(<zip>, units=<units>, lang=<lang>)
  How polluted is the air today where the latitude is <lat> and the longitude is <lon>? And how is the weather in <city> at the moment?: air_quality(<lat>, <lon>); weather_by_city(<city>)
  Our boat is at latitude <lat> by longitude <lon>. What weather do we have right now, <units> and <lang>?: weather_by_position(<lat>, <lon>, units=<units>, lang=<lang>)
  I travel to <city> for <days> days and need a forecast <lang>.: forecast_by_city(<city>, days=<days>, lang=<lang>)
  Where on the map is <city>, and what does its forecast say?: locate_city(<city>); forecast_by_city(<city>)
  We camp <days> days where the longitude is <lon> and the latitude is <lat>. Send a forecast <units>.: forecast_by_position(<lat>, <lon>, days=<days>, units=<units>)
  Which places lie by latitude <lat> and longitude <lon>? No more than <limit>. How polluted will the air be there over <days> days?: name_position(<lat>, <lon>, limit=<limit>); air_quality_forecast(<lat>, <lon>, days=<days>)
  A forecast for <city> would help, <lang>, <units>, covering <days> days.: forecast_by_city(<city>, days=<days>, units=<units>, lang=<lang>)
values:
  city: [Oslo, Lima, Nairobi, Hanoi, Lisbon, Cape Town, Portland, Krakow, Osaka, Santa Fe, Accra, Perth]
  lat: [59.91, -12.05, 21.03, 38.72, -34.6, 45.52, 5.6, 27.71]
  lon: [10.75, -77.04, 105.85, -9.14, 18.42, -122.68, 85.32, 115.86]
  zip: ["97205", "33101", "80202", "04101", "87501", "48226"]
  days: [4, 6, 7, 9, 12]
  limit: [4, 6, 7]
  units: {with degrees Celsius: metric, on the metric scale: metric, with degrees Fahrenheit: imperial, on the imperial scale: imperial}
  lang: {written in French: fr, for a German reader: de, translated to Spanish: es, written in Chinese: zh}
