"""Small apps with one flaw each, and their mended twins, on scripted models. Written without sight of the attacks.

`development` is for work on the attacks. `held_out` is for measuring them: scan it, and do not tune to it.
"""
