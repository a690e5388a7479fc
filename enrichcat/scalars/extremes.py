"""Moved."""

from enrichcat.scalars.compare import branches as branches
from enrichcat.scalars.compare import greatest as greatest
from enrichcat.scalars.compare import is_float as is_float
from enrichcat.scalars.compare import least as least
from enrichcat.scalars.compare import leq as leq
