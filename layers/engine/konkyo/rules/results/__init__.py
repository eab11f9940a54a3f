"""A checked sheet for people: its sentences, and its files."""
