"""The final assessment: unseen questions and repairs, marked only at the end."""
