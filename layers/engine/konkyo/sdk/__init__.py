"""Konkyo from Python: the HTTP client, and the engine embedded in this process."""
