CRITIC = "Comment on {draft}."
