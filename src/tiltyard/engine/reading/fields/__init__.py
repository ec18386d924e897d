"""Reading orders that choose among the options of a sheet's order fields."""
