"""The -k expression: words joined by and, or, not and brackets, as in pytest."""

import re
from collections.abc import Callable

from kubectl_sched.errors import InputError

Test = Callable[[str], bool]
_MOST_TOKENS = 200


def compile_keywords(expression: str) -> Test:
    tokens = re.findall(r"[()]|[^\s()]+", expression)[::-1]

    def refuse(cause: str) -> InputError:
        return InputError(f"-k '{expression[:200]}': {cause}; write it like 'gpu and not mig'")

    def take(token: str) -> bool:
        return bool(tokens and tokens[-1] == token and tokens.pop())

    def joined(word: str, part: Callable[[], Test]) -> list[Test]:
        parts = [part()]
        while take(word):
            parts.append(part())
        return parts

    def either() -> Test:
        options = joined("or", both)
        return lambda name: any(test(name) for test in options)

    def both() -> Test:
        conditions = joined("and", single)
        return lambda name: all(test(name) for test in conditions)

    def single() -> Test:
        if take("not"):
            negated = single()
            return lambda name: not negated(name)
        if take("("):
            inner = either()
            if not take(")"):
                raise refuse("a bracket is not closed")
            return inner
        if not tokens or tokens[-1] in (")", "and", "or"):
            raise refuse("a word is missing")
        word = tokens.pop().lower()
        return lambda name: word in name.lower()

    if len(tokens) > _MOST_TOKENS:
        raise refuse(f"more than the limit of {_MOST_TOKENS} words")
    test = either()
    if tokens:
        raise refuse(f"'{tokens[-1]}' is unexpected")
    return test
