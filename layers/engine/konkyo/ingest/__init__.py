"""From a file to entries, and from an entry to passages."""
