"""What all structures share: how their objects are listed, and how two are compared."""
