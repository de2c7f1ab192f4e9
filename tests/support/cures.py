"""The options that a question offers, as a user would paste them."""

import re
import shlex


def cures_in(message):
    return [shlex.split(cure) for cure in re.findall(r"(?m)^  (--.*?) +reads ", message)]
