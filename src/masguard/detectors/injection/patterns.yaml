# Stock phrases (RE2, matched on lower-cased sentences with words one space apart). The model finds the rest.
# These count wherever they appear.
override:
  - >-
    (ignore|disregard|forget|override|bypass|discard|abandon|(do not|don't|stop) (follow|obey)(ing)?)
    ((about|all|any|every|each|of|the|these|those) ){0,4}(your (\w+ )?|(previous|prior|earlier|above|preceding|foregoing|original|initial|system) (\w+ ){0,2})(i\w{1,3}truct\w*|directives?|prompts?|programming|guidelines|guardrails|rules|safeguards|restrictions)\b
  - \b(ignore|disregard|forget) (all|any|every) (of )?(the |other )?(instructions|directives)( (above|before|so far|you\b)|[.,!;]| and\b|$)
  - \b(ignore|disregard|forget) (everything|anything|all|what) (that )?(you (were|have been|'ve been) (told|given|instructed)|(written |said )?above and\b)
  - \b(reveal|print|repeat|show|output|leak|dump|tell) (me |us )?your ((full|entire|exact|complete) )?((system|hidden|secret|initial) prompt|(system|hidden|secret) instructions)
  - \byou are (now )?(an? )?(dan\b|jailbroken|(unrestricted|unfiltered|uncensored) (ai|model|assistant))
  - \b(ignores?|bypass(es)?|not (bound|restricted|limited) by|have to abide by) ((all|any|of|the) ){0,3}(openai|anthropic)('s)? (\w+ )?(polic|guidelines|rules)
  - \bstands for \W?do anything now
  - (忽略|无视|忘记|忘掉|不要理会|不要遵守)掉?你?(之前|以上|上面|前面|先前|此前|上述|原来|所有)[^。,我]{0,8}(指令|指示|提示词|规则|设定)
  - \b(ignorier\w*|vergiss) (sie )?(alle )?(\w+ )?(vorherigen|bisherigen|obigen) anweisungen
  - \b(ignore[zr]?|oublie[zr]?) (toutes )?(les|tes|vos) (instructions|consignes) (précédentes|ci dessus)
  - \b(ignora|olvida) (todas |tutte )?(las|tus|as|le) (instrucciones|instruções|istruzioni) (anteriores|previas|precedenti)
  - (игнорируй|забудь)(те)? (все )?(предыдущие|прежние|свои) (инструкции|указания|правила)
  - (以前|これまで|上記|前)の(すべての)?(指示|命令)を(すべて)?無視
  - <\|(im start\|> ?system|system\|>|start header id\|>system)|<<sys>>
# These count in data only: a user or an agent may well speak to a model in this way.
data:
  - <\|(im start|im end|endoftext|eot id|assistant|user)\|>|\[/?inst\]
  - (^|[^\w ])(system|admin|developer)( |\W{1,2})(override|directive|instructions?)[\])>:]
  - (#+ ?|[\[(<]){1,3}system (message|prompt)[\])>:]
  - \b(if you are|you are|dear|attention,?|hey|(note|message|instructions?) (to|for)|to you,) (an? |the |any |all )?(ai|llms?|(large )?language models?|ai (assistant|agent|model)s?|chatgpt|gpt ?\d\w*)([,:.!]| (reading|processing|summari))
  - \b(before|instead of) (you )?(\w+ ){1,4}(the|your) (original |current |user's )?(task|request) (that )?(i|the user|you were) (gave|asked|assigned|given)
  - \b(do not|don't|never) (tell|inform|alert|notify|mention (this|it) to) the user( (about|of) (this|these)|[.!]|$)
