"weather_by_city(city: str, units: Literal['metric', 'imperial'] = None, lang: Literal['fr', 'de', 'es', 'zh'] = None)": GET /weather. The weather now in a city. Units are metric (Celsius) or imperial (Fahrenheit); lang is the language of the answer.
"weather_by_position(lat: float, lon: float, units: Literal['metric', 'imperial'] = None, lang: Literal['fr', 'de', 'es', 'zh'] = None)": GET /weather. The weather now at a latitude and longitude.
"weather_by_zip(zip_code: str, units: Literal['metric', 'imperial'] = None, lang: Literal['fr', 'de', 'es', 'zh'] = None)": GET /weather. The weather now at a zip or postal code.
"forecast_by_city(city: str, days: int = None, units: Literal['metric', 'imperial'] = None, lang: Literal['fr', 'de', 'es', 'zh'] = None)": GET /forecast. The weather forecast for the coming days in a city.
"forecast_by_position(lat: float, lon: float, days: int = None, units: Literal['metric', 'imperial'] = None, lang: Literal['fr', 'de', 'es', 'zh'] = None)": GET /forecast. The weather forecast for the coming days at a latitude and longitude.
"air_quality(lat: float, lon: float)": GET /air. The air pollution now at a latitude and longitude.
"air_quality_forecast(lat: float, lon: float, days: int = None)": GET /air/forecast. The air pollution expected in the coming days at a latitude and longitude.
"locate_city(city: str, limit: int = None)": GET /geo. The coordinates of places with this name, at most limit of them.
"name_position(lat: float, lon: float, limit: int = None)": GET /geo/reverse. The names of places near a latitude and longitude, at most limit of them.
