"""Moved."""

from enrichcat.scalars.exact.cells import sign_at as sign_at
from enrichcat.scalars.exact.cells import symbols_of as symbols_of
from enrichcat.scalars.exact.cells import value_at as value_at
