"""The linear algebra behind magnitude."""
