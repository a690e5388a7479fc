"""How channels act on the parts of an operator, and operators on which to try them."""
