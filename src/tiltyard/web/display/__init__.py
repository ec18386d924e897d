"""Laying things out for a page."""
