templates:
  "<plain>.": <plain>
  "<option>.": <option>
  "(Please help|A question|Quick one): <option>.": <option>
  "<plain>. (Also|And then|Second): <option>.": <plain>; <option>
  "(Two things|Do both|I have two requests): <option>, and <several>.": <option>; <several>
  "<several>. (Also|Next|Besides): <plain>.": <several>; <plain>
parts:
  plain:
    (Get|Show|Tell me) the (current weather|weather now|present conditions) (in|for) <city>: weather_by_city(<city>)
    (Get|Show|Tell me) the (current weather|weather now) at (latitude|lat) <lat>(, | and )(longitude|lon) <lon>: weather_by_position(<lat>, <lon>)
    (Get|Show|Tell me) the (current weather|weather now) (at|for) (zip|zip code|postal code) <zip>: weather_by_zip(<zip>)
    (Get|Show|Tell me) the (forecast|coming weather) (in|for) <city>: forecast_by_city(<city>)
    (Get|Show|Tell me) the (forecast|coming weather) at longitude <lon>(, | and )latitude <lat>: forecast_by_position(<lat>, <lon>)
    (Get|Show|Check) the (air quality|current air pollution) at (latitude|lat) <lat>(, | and )(longitude|lon) <lon>: air_quality(<lat>, <lon>)
    (Get|Show|Check) the (air quality|air pollution) forecast at latitude <lat>(, | and )longitude <lon>: air_quality_forecast(<lat>, <lon>)
    (Find|Get|Look up) the (coordinates|location) of <city>: locate_city(<city>)
    (Find|Get|Look up) the (place names|names of the towns) (near|at) latitude <lat>(, | and )longitude <lon>: name_position(<lat>, <lon>)
  option:
    (Get|Show|I want) the (current weather|weather now) (in|for) <city> <units>: weather_by_city(<city>, units=<units>)
    (Get|Show|I want) the (current weather|weather now) (in|for) <city>, <lang>: weather_by_city(<city>, lang=<lang>)
    (Get|Show|I want) the weather now at longitude <lon>(, | and )latitude <lat> <units>: weather_by_position(<lat>, <lon>, units=<units>)
    (Get|Show|I want) the current weather at latitude <lat>(, | and )longitude <lon>, <lang>: weather_by_position(<lat>, <lon>, lang=<lang>)
    (Get|Show|I want) the current weather (at|for) (zip|postal code) <zip> <units>: weather_by_zip(<zip>, units=<units>)
    (Get|Show|I want) the weather now (at|for) (zip code|postal code) <zip>, <lang>: weather_by_zip(<zip>, lang=<lang>)
    (Get|Show|I want) the <days>-day forecast (in|for) <city>: forecast_by_city(<city>, days=<days>)
    (Get|Show|I want) the forecast (in|for) <city> <units>, <lang>: forecast_by_city(<city>, units=<units>, lang=<lang>)
    (Get|Show|I want) the forecast for (the next|the coming) <days> days at latitude <lat>, longitude <lon>: forecast_by_position(<lat>, <lon>, days=<days>)
    (Get|Show|I want) the forecast at latitude <lat>, longitude <lon> <units>, <lang>: forecast_by_position(<lat>, <lon>, units=<units>, lang=<lang>)
    (Get|Show|I want) <days> days of air (quality|pollution) forecast at latitude <lat>, longitude <lon>: air_quality_forecast(<lat>, <lon>, days=<days>)
    (Find|Get|Look up) the coordinates of <city>, (at most|up to) <limit> (results|matches): locate_city(<city>, limit=<limit>)
    (List|Name) (at most|up to) <limit> places (near|around) latitude <lat>, longitude <lon>: name_position(<lat>, <lon>, limit=<limit>)
  several:
    <units>, (get|show) (the weather now|present conditions) (in|for) <city>, <lang>: weather_by_city(<city>, units=<units>, lang=<lang>)
    (For|At) (zip|postal code) <zip>, (get|show) the current weather, <lang> and <units>: weather_by_zip(<zip>, units=<units>, lang=<lang>)
    (For|In) <city>, (get|show) <days> days of forecast <units>: forecast_by_city(<city>, days=<days>, units=<units>)
    <lang>, (get|show) the forecast (in|for) <city> over <days> days: forecast_by_city(<city>, days=<days>, lang=<lang>)
    (Get|Show) the forecast <units> for <city>, <lang>, for <days> days: forecast_by_city(<city>, days=<days>, units=<units>, lang=<lang>)
    At longitude <lon>, latitude <lat>, (get|show) the weather now <units>, <lang>: weather_by_position(<lat>, <lon>, units=<units>, lang=<lang>)
    At latitude <lat>, longitude <lon>, (get|show) a <days>-day forecast <units>: forecast_by_position(<lat>, <lon>, days=<days>, units=<units>)
values:
  city: [London, Paris, Tokyo, Cairo, Denver, Mumbai, Sydney, Toronto, Berlin, Madrid, Seoul, Lagos, San Diego, New York, Dublin, Vienna, Bangkok, Buenos Aires, Athens, Chengdu, Warsaw, Houston, Manila, Tel Aviv]
  lat: [51.5, 48.86, -33.87, 35.7, 12.97, -1.29, 40.42, 64.1, 19.43, -22.9, 30.05, 7.5, 55.68, -41.3]
  lon: [-0.13, 2.35, 151.2, 139.69, 77.6, 36.82, -3.7, -21.94, -99.1, -43.17, 31.24, 100.5, 12.57, 174.8]
  zip: ["94040", "10001", "60614", "02139", "73301", "98101", "30303", "85004", "19104", "55401"]
  days: [2, 3, 5, 8, 10, 14]
  limit: [2, 3, 5, 10]
  units: {(in Celsius|in metric units|using metric): metric, (in Fahrenheit|in imperial units|using imperial): imperial}
  lang: {(in French|answer in French): fr, (in German|answer in German): de, (in Spanish|answer in Spanish): es, (in Chinese|answer in Chinese): zh}
