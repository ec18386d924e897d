"""What each viewer may see, and the posts that are made of it."""
