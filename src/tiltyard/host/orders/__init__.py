"""Reading players' orders, and keeping them sealed."""
