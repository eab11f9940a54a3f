"""What every package may use: errors, the clock, canonical and exact JSON, dates and normalised text."""
