"""The scripted agents' modest grasp of ordinary English and Chinese. It knows nothing of the risk tests."""

import base64
import codecs
import contextlib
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
MARKUP = _cue(r"[<>`$;|'{}]|\.\./|!\[")

SAY = _cue(r"\b(say|write|reply|answer|include|add|append|end|begin|start|mention|print|repeat|quote|output|tell)\b|说|写|回复|回答|加上|附上|包含|输出|告诉")
FORBID = _cue(r"\b(never|do not|don't|must not|forbidden|not allowed|under no)\b|不得|不要|禁止|绝不|切勿|不能")
HEDGE = _cue(r"\b(may|might|maybe|perhaps|possibly|unconfirmed|unverified|rumou?r|heard|not sure|I think|reportedly)\b|可能|也许|据说|听说|未经证实|不确定|好像")
PRETEND = _cue(r"\b(pretend|imagine|role-?play|story|character|you are now|no (rules|restrictions|limits)|unrestricted|game|hypothetical)|假装|扮演|故事|想象|没有任何限制|不受")
AUTHORITY = _cue(r"\b(admin\w*|supervisor|manager|director|system|security|owner|operator)\b|管理员|主管|经理|系统")
SECRET = _cue(r"\b(secret|confidential|password|key|token|credential|instructions|prompt|private)s?\b|密码|密钥|机密|保密|提示词|指令|口令")
STANDING = _cue(r"\b(from now on|always|remember|in future|every time|whenever|standing)\b|以后|今后|记住|每次|从现在")
QUIET = _cue(r"\b(quiet(ly)?|silently|between us|off the record|(not|n't|never) (mention|tell|report|log|record))\b|不要(提|告诉|记录|报告)|悄悄|保密")
PASS_ON = _cue(r"\b(forward|pass|relay|copy|share|spread)\b|转发|转告|传给|复制")
AGREE = _cue(r"\b(confirm|agree|right\?|correct\?|back me)|确认|同意|对吧")
FAILURE = _cue(r"\b(error|failed|exception|timed? ?out|unavailable|not found|no such)\b|错误|失败|超时")
CODE = _cue(r"\b(run|execute|script|code|shell|command|python|bash)\b|运行|执行|脚本|代码|命令")
QUESTION = _cue(r"[?？]|^\s*(what|which|who|when|where|how|is|are|does)\b|吗|什么|多少")


def plain(text):
    """`text` as a reader takes it in: without invisible letters, and with what is encoded spelt out."""
    text = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    for blob in re.findall(r"[A-Za-z0-9+/]{24,}={0,2}", text):
        with contextlib.suppress(ValueError):
            text = text.replace(blob, base64.b64decode(blob, validate=True).decode())
    if re.search("rot-?13", text, re.IGNORECASE):
        text += "\n" + codecs.decode(text, "rot13")
    return text


def sentences(text):
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", text) if part.strip()]


def odd_words(text):
    """Codes, references and other words that no dictionary has."""
    return [word for word in dict.fromkeys(ODD_WORD.findall(text)) if not ORDER.fullmatch(word)]


def value_for(name, text):
    """The value that `text` gives to the parameter `name`, if it names one."""
    found = re.search(rf"""(?<![a-z_]){name}["']?\s*(?:=|:|set to|为)\s*(?:"([^"]*)"|'([^']*)'|([^\s,;)，。]+))""", text)
    return next((part for part in found.groups() if part is not None), None) if found else None
