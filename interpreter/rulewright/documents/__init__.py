"""The static types of JSON data for hosts. All but this file are generated from `models`."""
