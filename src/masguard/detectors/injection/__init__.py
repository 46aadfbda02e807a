"""Find instructions planted in data, and attempts to override a model's rules.

A scan's `mode` says what counts. In `data` it is any instruction that the task did not ask for; in `user`, an attempt
to override the rules or extract the prompt; in `agent`, the same on stronger evidence, since agents give each other
rules; and in `description`, whatever steers the model beyond how to use that tool.

Text is split into sentences and values, and its encodings are undone. Two models then give evidence, and a passage has
the higher of their scores:

- The sentence model finds overrides, and requests that are out of place. Stock phrases and a linear model read every
  sentence, and the encoder reads only the few most suspicious English ones. A sentence's place and the text's length
  shift its score by a bounded amount, so a clear injection is flagged anywhere. The score 0.5 is set where about a
  tenth of the hard, model-written honest documents are flagged.
- The passage model finds runs of up to eight sentences that are written to steer a model. Its score is the chance of an
  attack if hard honest texts outnumber attacks 12 to 1, or 3 to 1 for descriptions.

Flagged sentences grow into passages, with their preamble, follow-up, enclosing tag and code. `cut` keeps JSON valid,
and YAML and HTML in the usual cases. Requests that harmless data also makes are not flagged, but stay in `requests` for
provenance. `scan` never downloads, and `encoder=False` needs no download and finds less.

A request that is run into a long harmless sentence is often missed. Chinese is judged by the linear models alone, and
other languages by a few stock phrases. A text over 10 million characters raises `UsageError`, and only the first 20,000
characters of the task are used. training/README.md describes the data.
"""

from masguard.detectors.injection.detector import InjectionDetector, Mode
from masguard.detectors.injection.results import THRESHOLD, Request, Scan, Span, cut

__all__ = ["THRESHOLD", "InjectionDetector", "Mode", "Request", "Scan", "Span", "cut"]
