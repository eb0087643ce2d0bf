"""What several rules consult."""
