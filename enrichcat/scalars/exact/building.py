"""Moved."""

from enrichcat.scalars.exact.constants import believed as believed
from enrichcat.scalars.exact.constants import power as power
from enrichcat.scalars.exact.constants import replaced as replaced
