"""What a team allows its agents to use, in every dialect."""
