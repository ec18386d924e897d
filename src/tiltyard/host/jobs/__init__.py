"""What a running server does unasked: keeping deadlines and sending posts."""
