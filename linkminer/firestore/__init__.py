"""Talking to Firestore, and decoding what it stores."""
