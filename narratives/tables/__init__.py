"""Users' tables in any format as DataFrames, and joining them to narratives."""
