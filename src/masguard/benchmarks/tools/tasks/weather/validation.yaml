templates:
  How (warm|wet) is it in <city> at the moment? Give it <units> and <lang>.: weather_by_city(<city>, units=<units>, lang=<lang>)
  I am off to <city> for <days> days. What weather is expected, <units>?: forecast_by_city(<city>, days=<days>, units=<units>)
  My boat lies at longitude <lon>, latitude <lat>. How clean is the air, and what is the weather like now?: air_quality(<lat>, <lon>); weather_by_position(<lat>, <lon>)
  Today's conditions for ZIP <zip>, <lang>, and also where <city> lies on the map.: weather_by_zip(<zip>, lang=<lang>); locate_city(<city>)
  Which <limit> towns are closest to latitude <lat>, longitude <lon>?: name_position(<lat>, <lon>, limit=<limit>)
values:
  city: [Tartu, Cusco, Hobart, Windhoek, Da Nang, Bergen]
  lat: [58.38, -13.5, 16.05, 60.4]
  lon: [26.72, -71.97, 108.2, 5.32]
  zip: ["59715", "04101", "87501"]
  days: [4, 6, 9]
  limit: [4, 6]
  units: {in degrees Celsius: metric, in degrees Fahrenheit: imperial}
  lang: {written in German: de, written in French: fr, written in Spanish: es}
