"""An LLM as the judge of passages."""
