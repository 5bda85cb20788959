"""Saving pages into a folder that mirrors the web, and serving that folder."""
