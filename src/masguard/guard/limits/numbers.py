"""Reads a number exactly, in each way that a tool might read it."""

import re
from decimal import Decimal, InvalidOperation

_LONGEST = 1000
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x2212: ord("-")}
_AMOUNT = re.compile(r"([+-]?)(?:[$€£¥￥] ?)?(.+?)(?: ?[$€£¥￥])?")
_PLAIN = re.compile(r"[+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?\d{1,3}([, '\u00a0\u202f])\d{3}(?:\1\d{3})*(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")


def readings(value: object) -> list[Decimal]:
    """What `value` may mean: "1,000" is a thousand to some and one to others. Empty if it is no finite number."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal | str):
        return []
    if not isinstance(value, str):
        number = Decimal(repr(float(value))) if isinstance(value, float) else Decimal(value)
        return [number] if number.is_finite() else []
    found = _AMOUNT.fullmatch(value.translate(_NARROW).strip()) if len(value) <= _LONGEST else None
    text = found[1] + found[2] if found else ""
    if _DECIMAL_COMMA.fullmatch(text):
        spellings = [text.replace(",", ""), text.replace(",", ".")]
    elif grouped := _GROUPED.fullmatch(text):
        spellings = [text.replace(grouped[1], "")]
    else:
        spellings = [text] if _PLAIN.fullmatch(text) else []
    try:
        return [Decimal(each) for each in spellings]
    except InvalidOperation:  # An exponent beyond all range.
        return []
