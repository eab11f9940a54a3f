"""From a question to a decision and its words."""
