"""The arrays in which a corpus's phrases are looked up."""
