"""Reading a Kingdom order as players write it. It is loaded only when there is one to read."""
