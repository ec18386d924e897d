"""Long questions: the best build, title forecasts and balance studies."""
