"""Reading what people save, and the forms of what Oddsmith saves."""
