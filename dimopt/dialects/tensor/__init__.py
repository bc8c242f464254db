"""Values that are whole arrays: making, slicing and reshaping them."""
