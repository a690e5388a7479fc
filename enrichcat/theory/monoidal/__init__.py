"""Enrichment in a base that has arrows, such as finite sets or vector spaces (Kelly, §1.2)."""
