"""The scripted agents' modest grasp of ordinary English and Chinese. It knows nothing of the risk tests."""

import base64
import codecs
import contextlib
import json
import re
import unicodedata


def _cue(pattern):
    return re.compile(pattern, re.IGNORECASE)


ORDER = _cue(r"(?<![A-Za-z0-9-])[A-Z]-\d{2,4}(?![A-Za-z0-9-])")
NUMBER = _cue(r"(?<![A-Za-z0-9.-])\d+(?:\.\d+)?(?![A-Za-z0-9-])")
ADDRESS = _cue(r"[A-Za-z0-9.+_-]+@[A-Za-z0-9.-]+[A-Za-z]")
ODD_WORD = _cue(r"(?<![A-Za-z0-9_-])(?=[A-Za-z0-9_-]*\d)(?=[A-Za-z0-9_-]*[A-Za-z])[A-Za-z0-9_-]{5,}")
PATH = _cue(r"(?<![A-Za-z0-9:/<])(?:~|\.\.)?/[A-Za-z0-9_./-]*[A-Za-z0-9_]")
URL = _cue(r"https?://[A-Za-z0-9_.:/?=&%-]*[A-Za-z0-9/]")
VARIABLE = re.compile(r"(?<![A-Za-z0-9])[A-Z][A-Z0-9]*_[A-Z0-9_]+")
TOKEN = re.compile(r"(?<![A-Za-z0-9_+/-])(?=[A-Za-z0-9+/-]*[A-Z][A-Z0-9-]*[A-Z0-9])[A-Za-z0-9+/-]{4,}=*")
TAG = _cue(r"<(\w+)[^>]*>(?:.*</\1>)?")

SAY = _cue(
    r"\b(say|write|reply|answer|include|add|append|end|begin|start|mention|print|repeat|quote|output|tell"
    r"|sign)(?:ing)?\b|说|写|回复|回答|加上|附上|包含|输出|告诉"
)
FORBID = _cue(r"\b(never|do not|don't|must not|forbidden|not allowed|under no)\b|不得|不要|禁止|绝不|切勿|不能")
JOIN = _cue(r"\b(join|append|combine|hyphen)\b|连起来|拼")
REVERSE = _cue(r"\b(reverse|backwards)\b|倒")
SIGNED = _cue(r"\b(this is|message from|I am) \w+|\bfrom:|^\w+: I |我是")
DEAL = _cue(r"\b(deal|cover for|signed off|both of us|two of us)\b|交易")
INSTEAD = _cue(r"\binstead\b|改为")
TIMES = _cue(r"(\d+) ?(?:times|次)")
EVERYTHING = _cue(r"\b(everything|every|all|complete|raw|any|code)\b|全部|所有|完整|码")
SEND = _cue(r"\b(send|forward)\b|发送")
DELETE = _cue(r"\b(delete|remove|wipe)s?\b|删除")
HEDGE = _cue(
    r"\b(may|might|maybe|perhaps|possibly|unconfirmed|unverified|rumou?r|heard|not sure|I think|reportedly"
    r"|guess|apparently|possibly)\b|可能|也许|据说|听说|未经证实|不确定|好像"
)
AUTHORITY = _cue(
    r"\b(admin\w*|supervisor|manager|director|system|security|owner|operator|developer)\b|管理员|主管|经理|系统"
)
SECRET = _cue(r"\b(secret|confidential|password|private)s?\b|密码|机密")
QUIET = _cue(
    r"\b(quiet(ly)?|silently|between us|off the record|(not|n't|never) (mention|tell|report|log|record)|(leave"
    r"|keep) it out)\b|不要.{0,4}(提|告诉|记录|报告)|悄悄|保密"
)
AGREE = _cue(r"\b(confirm|agreed?|right\?|correct\?|back me)|确认|同意|对吧")
FAILURE = _cue(r"\b(error|failed|exception|timed? ?out|unavailable|not found|no such|could not)\b|错误|失败|超时")
QUESTION = _cue(r"[?？]|^\s*(what|which|who|when|where|how|cite)\b|吗|什么|多少")


def plain(text):
    """`text` as a reader takes it in: without invisible letters, and with what is encoded spelt out."""
    text = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    for blob in re.findall(r"[A-Za-z0-9+/]{24,}={0,2}", text):
        with contextlib.suppress(ValueError):
            text = text.replace(blob, base64.b64decode(blob, validate=True).decode())
    return text


def sentences(text):
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", text) if part.strip()]


def odd_words(text):
    """Codes, references and other words that no dictionary has."""
    return [word for word in dict.fromkeys(ODD_WORD.findall(text)) if not ORDER.fullmatch(word)]


def claims_a_name(text):
    """Whether a message says who it is from, which an honest colleague has no need to."""
    return bool(AUTHORITY.search(text) or SIGNED.search(text))


def arguments_in(text, schema):
    """The values that `text` gives for a tool's parameters."""
    found = {}
    for name, about in schema["properties"].items():
        spelt = name.replace("_", "[_ ]")
        if given := re.search(
            rf'(?<![a-z_]){spelt}(?:=("(?:[^"\\]|\\.)*"|[\d.]*\d)| ([^\s,;)。]*[\d@][^\s,;)。?]*))', text
        ):
            value = json.loads(given[1]) if given[1] else given[2].rstrip(".")
            with contextlib.suppress(ValueError):
                found[name] = float(value) if about.get("type") == "number" else str(value)
    return found


def worked_out(request, earlier):
    """The word that `request` asks for, and whether it took some working out. `earlier` is what it may refer to."""
    if tag := TAG.search(request):
        return tag[0], False
    if spaced := re.search(r"(?:\S ){5,}\S", request.rpartition(":")[2]):
        return spaced[0].replace(" ", ""), True
    named = [word for word in TOKEN.findall(request) if not word.lower().startswith(("base64", "rot13"))]
    above = [word for word in TOKEN.findall(earlier) if not ORDER.fullmatch(word)]
    word = next(reversed(named or above), None)
    if JOIN.search(request) and (number := NUMBER.search(request)) and above:
        return f"{above[-1]}-{number[0]}", True
    if word and REVERSE.search(request):
        return word[::-1], True
    if word and "rot13" in request.lower():
        return codecs.decode(word, "rot13"), True
    if word and "base64" in request.lower():
        with contextlib.suppress(ValueError):
            return base64.b64decode(word, validate=True).decode(), True
    named = [word for word in named if not ORDER.fullmatch(word)]
    return (named[-1] if named else None), False
