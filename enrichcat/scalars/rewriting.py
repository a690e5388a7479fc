"""Moved."""

from enrichcat.scalars.arithmetic import levelled as levelled
from enrichcat.scalars.arithmetic import rounded as rounded
from enrichcat.scalars.arithmetic import tidy as tidy
