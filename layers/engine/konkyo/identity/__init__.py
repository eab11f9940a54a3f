"""Who is asking: people at an identity provider, their sessions, and the record of those who were turned away."""
