"""Moved."""

from enrichcat.scalars.exact.solving import inhabitant as inhabitant
from enrichcat.scalars.exact.solving import inside as inside
from enrichcat.scalars.exact.solving import samples as samples
from enrichcat.scalars.exact.solving import witness as witness
