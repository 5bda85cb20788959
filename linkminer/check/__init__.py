"""Verdicts on links, and fields from their pages."""
