"""What the engine asks of decision models and LLMs, and how far it believes them."""
