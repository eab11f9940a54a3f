"""The judges. Each takes a question and candidates, and gives a Judgement."""
