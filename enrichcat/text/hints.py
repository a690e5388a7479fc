"""What to tell someone who asked about a phrase that is not there."""

from difflib import get_close_matches
from itertools import islice, product

from ..errors import InvalidInput, UnknownObject
from ..escape import plain
from ..markers import Phrase, Word, spell
from ..theory import Preorder
from .containment import ANYWHERE, BUILT_IN
from .state import State

SUGGESTIONS = 3


class UnknownPhrase(UnknownObject):
    """Its advice takes a search, so it is worked out only when the message is read."""

    def __init__(
        self, state: State, containment: Preorder, sites: tuple[int, ...], phrase: Phrase
    ) -> None:
        super().__init__(phrase)
        self._state, self._containment, self._sites, self.phrase = state, containment, sites, phrase

    def __str__(self) -> str:
        message = f'the phrase "{spell(self.phrase)}" is unseen'
        if others := [name for name, other in BUILT_IN.items() if self._is_known_under(other)]:
            message += f" under this containment, but known under {', '.join(others)}"
        if near := self._nearest():
            message += "; the nearest known: " + ", ".join(f'"{spell(s)}"' for s in near)
        return plain(message)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return UnknownObject, (str(self),)

    def _is_known_under(self, other: Preorder) -> bool:
        try:
            return other != self._containment and self._state.knows(self.phrase, other, self._sites)
        except InvalidInput:  # a state need not offer every containment
            return False

    def _nearest(self) -> list[Phrase]:
        """Seen phrases that are spelled like this one, and then its longest seen parts."""
        words = self._state.known_words()
        known = set(words)

        def spellings(word: Word) -> list[Word]:
            if not isinstance(word, str) or word in known:
                return [word]
            return [*get_close_matches(word, words, SUGGESTIONS)]

        respelled = islice(product(*map(spellings, self.phrase)), 100)
        candidates = dict.fromkeys([*respelled, *ANYWHERE.parts(self.phrase)[::-1][:100]])
        index = self._state.index(self._containment, self._sites)
        return list(islice((t for t in candidates if index.weight(t) != 0), SUGGESTIONS))


def relating(s: Phrase, t: Phrase) -> list[str]:
    """The built-in containments under which s ≤ t."""
    return [name for name, containment in BUILT_IN.items() if containment.leq(s, t)]
