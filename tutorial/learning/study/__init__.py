"""Practice beyond the lessons: review on a schedule, and drills."""
