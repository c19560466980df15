"""Reports: a small document model, the tables and plots that fill it, and its rendering."""
