"""Lessons: Markdown files whose scenes, questions, claims and challenges are live."""
