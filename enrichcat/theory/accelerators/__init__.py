"""Faster ways to what the definitions give. Each answers to the definition that it stands for."""
