"""The intent predictor: what a person will do next."""
