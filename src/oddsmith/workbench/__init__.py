"""The jobs users ask for: one module and one function for each command."""
