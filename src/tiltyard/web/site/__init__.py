"""What every page shares: who is asking, limits, guards and caches."""
