"""Figures and sheets in, lines for a terminal out."""
