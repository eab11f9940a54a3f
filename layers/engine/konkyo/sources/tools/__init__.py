"""Evidence from outside the documents: MCP tools and web search. Also what must be given word for word."""
