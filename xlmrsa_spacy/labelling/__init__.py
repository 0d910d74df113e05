"""Sentences out to a person who corrects their labels."""
