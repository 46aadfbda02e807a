# One section a sink. A key is the reason that is reported.
markup:
  a script element: '(?i)<(?:\w+:)?script[\s/>]'
  an element that loads or redirects: '(?i)<(?:iframe|object|embed|base|form|link|meta)[\s/][^<>]*?\b(?:src|srcdoc|data|href|action|http-equiv)\s*='
  an event handler: '(?i)<[a-z][\w:-]*(?:[\s/](?:[^<>"'']|"[^"]*"|''[^'']*'')*?)?[\s/"'']on[a-z]{3,30}\s*='
  an event handler after a closing quote: '(?i)["''][\s/]*on(?:error|load|focus|click|toggle|mouse[a-z]+)\s*=\s*["'']?[\w.]+[(`]'
  a script URL: '(?i)(?:\b(?:href|src|action|formaction|data)\s*=\s*["'']?|\]\(\s*<?|\]:\s*|<|^)\s*(?:(?:j\s*a\s*v\s*a|v\s*b)\s*s\s*c\s*r\s*i\s*p\s*t\s*:\S|data:text/html)'

sql:
  a condition that is always true:
    - '(?i)[''"]\)*\s*(?:or|\|\|)\s*\(*(?:[''"]\w*[''"]\s*(?:=|like)\s*[''"]|\d+\s*[=<>]\s*\d|(?:true|1)\s*(?:--|#|;|$))'
    - '(?i)\d\)*\s+or\s+\d+\s*=\s*\d'
  a second statement:
    - '(?i)(?:[''")]|\d)\s*;\s*(?:drop\s+(?:table|database|schema)|delete\s+from|insert\s+into|update\s+\w+\s+set|truncate\s+table|alter\s+table|exec\s+(?:xp|sp)_|shutdown\s*(?:--|;)|select\s[^;\n]{1,80}--)'
  a joined query:
    - '(?i)(?:[''"]|^-?\d+)\)*(?:\s|/\*\*/)*union(?:\s|/\*\*/)+(?:all(?:\s|/\*\*/)+)?select\b'
  a comment after a closing quote: '^[\w@.-]+''\)*\s*;?\s*(?:--[ -]*|#|/\*)$'
  a timing probe: '(?i)(?:[''";]|\b(?:and|or)\s)\s*(?:select\s+)?(?:(?:pg_)?sleep\(\d|waitfor\s+delay\s|benchmark\(\d)'

shell:
  a chained command:
    - '(?:;|&&?|\|\|?|\n)[ \t]*(?:sudo )?(?:/[\w/]*/)?(?:rm|curl|wget|nc|ncat|bash|sh|zsh|chmod|chown|mkfifo|powershell|python3?|perl|base64|cat|ls|cp|mv|tee|touch|sleep|ping|nslookup|uname|kill)(?:[ \t]+(?:[-/~$.\d''"]|\w+[./:_-]\w)|\$\{?IFS)'
    - '(?:;|&&|\|\|)[ \t]*(?:echo|touch|printf)[ \t]+\S'
    - '(?:;|&&|\|\|?)[ \t]*(?:whoami|id|sh|bash|env|printenv|reboot|ls|pwd)[ \t]*(?:$|[;#>])'
  a command substitution:
    - '\$\([ \t]*[a-z/][\w/.-]*(?:[ \t$][^()\n]*)?\)'
    - '`(?:rm|curl|wget|nc|cat|touch|echo|sleep|whoami|id|uname|env)(?:[ \t][^`\n]*)?`'

path:
  a path that climbs out of its folder: '(?:^|[\s/\\="''])\.\.;?[/\\]|[/\\]\.\.$|^\.\.$|\.{4}//'

template:
  a template expression:
    - '\{\{[^{}\n]*(?:\d\s*[*+]\s*[''"]?\d|__\w+__|\w\(|\b(?:config|self|request)\b)[^{}\n]*\}\}'
    - '\{%-?\s*(?:import|include|extends|for|if|set)\b[^%\n]*%\}'
    - '[$#]\{(?:jndi:|env:|T\(|\d+\s*\*\s*\d)|<%=?[^%\n]*[(*][^%\n]*%>|\{\w*\.__\w+__'
