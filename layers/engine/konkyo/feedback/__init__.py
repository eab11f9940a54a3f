"""What people make of past requests: marks, the owners' queue and answers, and the figures of the overview."""
