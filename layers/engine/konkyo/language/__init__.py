"""Terms, sentences, numbers, units and negation in English and Japanese, each written once."""
