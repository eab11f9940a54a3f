"""Where candidates come from: documents, rules' statements, tools and the web."""
